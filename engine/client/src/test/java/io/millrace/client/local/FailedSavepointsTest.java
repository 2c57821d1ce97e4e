package io.millrace.client.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.api.source.Boundedness;
import io.millrace.api.source.DataGeneratorSource.Split;
import io.millrace.api.source.Source;
import io.millrace.api.source.SourceReader;
import io.millrace.api.source.SourceReaderContext;
import io.millrace.api.source.SplitEnumerator;
import io.millrace.api.source.SplitEnumeratorContext;
import io.millrace.client.local.Restarts.Job;
import io.millrace.core.job.CheckpointSettings;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A savepoint that fails costs the job no restart, wherever it fails. */
class FailedSavepointsTest {
  @TempDir private Path directory;
  @RegisterExtension final Restarts jobs = new Restarts(() -> directory.resolve("checkpoints"));

  @ParameterizedTest
  @ValueSource(strings = {"SplitEnumerator", "SourceReader"})
  void aPartThatCannotSnapshot(String part) {
    Job job = start();
    jobs.probe.counter(part).set(1);

    assertThatThrownBy(job.savepoint(directory)::join).hasMessageContainingAll("Numbers", part);
    assertThatThrownBy(() -> job.stop(directory, false)).hasMessageContaining(part);
    assertThatThrownBy(() -> job.stop(directory, true)).hasMessageContaining(part);

    jobs.probe.counter(part).set(0);
    goesOn(job);
  }

  @Test
  void aDrainIntoADirectoryThatCannotBeWritten() throws IOException {
    Path file = Files.createFile(directory.resolve("a file"));
    Job job = start();

    assertThatThrownBy(() -> job.stop(file, true)).hasMessageContaining("a file");

    goesOn(job);
  }

  @Test
  void aDrainThatSucceedsLeavesOneSavepoint() {
    Path saved = directory.resolve("saved");

    Path savepoint = Path.of(URI.create(start().stop(saved, true)));

    assertThat(saved.toFile().listFiles()).containsExactly(savepoint.toFile());
    assertThat(jobs.committed()).hasSize(100);
  }

  private Job start() {
    Source<Long, Split, List<Split>> numbers = new Fragile(new GatedNumbers(jobs.probe, 300));
    Job job =
        jobs.set(CheckpointSettings.INTERVAL, "1h")
            .start(2, env -> jobs.commit(Counting.of(env.fromSource(numbers, "Numbers"))));
    jobs.allow(100);
    return job.until(() -> jobs.probe.counter(GatedNumbers.EMITTED).get() == 100);
  }

  private void goesOn(Job job) {
    job.savepoint(directory).join();
    assertThat(job.finish().restarts()).isZero();
    assertThat(jobs.committed()).containsExactlyInAnyOrderElementsOf(Counting.linesFor(300));
  }

  /** A part cannot snapshot while the counter with the name of its interface is set. */
  @SuppressWarnings("unchecked") // Each proxy has the type of what it stands for.
  private record Fragile(GatedNumbers numbers) implements Source<Long, Split, List<Split>> {
    @Override
    public Boundedness getBoundedness() {
      return Boundedness.BOUNDED;
    }

    @Override
    public SplitEnumerator<Split, List<Split>> createEnumerator(
        SplitEnumeratorContext<Split> context, List<Split> restored) {
      return fragile(SplitEnumerator.class, numbers.createEnumerator(context, restored));
    }

    @Override
    public SourceReader<Long, Split> createReader(SourceReaderContext context) {
      return fragile(SourceReader.class, numbers.createReader(context));
    }

    private <T> T fragile(Class<T> type, T part) {
      return type.cast(
          Proxy.newProxyInstance(
              type.getClassLoader(),
              new Class<?>[] {type},
              (proxy, method, args) -> {
                if (method.getName().equals("snapshotState")
                    && numbers.probe().counter(type.getSimpleName()).get() > 0) {
                  throw new IllegalStateException(type.getSimpleName() + " is out of order");
                }
                return method.invoke(part, args);
              }));
    }
  }
}
