package io.millrace.client.local;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.api.StreamExecutionEnvironment;
import io.millrace.client.local.Restarts.Job;
import io.millrace.core.job.RestartSettings;
import io.millrace.core.storage.Storages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The checkpoint directory goes away under a job, and comes back. */
class AbsentVolumeTest {
  private static final String FAILURES = "failures";

  @TempDir private Path directory;
  @RegisterExtension final Restarts jobs = new Restarts(() -> directory.resolve("volume"));
  private Path volume;

  @BeforeEach
  void shortenPauses() {
    volume = directory.resolve("volume");
    jobs.set(RestartSettings.MAX_BACKOFF, "5ms");
  }

  @Test
  void aRestartWaitsForItPastTheDefaultLimit() throws IOException {
    // Only the TaskManager loses it, so that no write to the log holds the restart up.
    Path link = Files.createSymbolicLink(directory.resolve("link"), volume);
    jobs.ofTaskManager =
        (location, settings) ->
            Storages.open(location.replace(volume.toString(), link.toString()), settings);
    Job job = jobs.start(2, this::count).runTo(100);

    Files.delete(link);
    jobs.probe.counter(FAILURES).set(1);
    jobs.allow(101);
    job.until(() -> job.overview().restarts() > 15);
    assertThat(job.overview().message()).contains("state cannot be read", link.toString());

    Files.createSymbolicLink(link, volume);
    assertFinishes(job);
  }

  @Test
  void noCheckpointMakesItAnewAndTheJobIsNotFenced() throws IOException {
    Job job = jobs.start(2, this::count).runTo(100);

    Path away = Files.move(volume, directory.resolve("away"));
    job.until(() -> job.overview().checkpoints().problem() != null);
    assertThat(volume).doesNotExist();

    Files.move(away, volume);
    job.runTo(200);
    assertFinishes(job);
  }

  private void assertFinishes(Job job) {
    job.finish();
    assertThat(jobs.committed()).containsExactlyInAnyOrderElementsOf(Counting.linesFor(300));
  }

  private void count(StreamExecutionEnvironment env) {
    Probe probe = jobs.probe;
    jobs.commit(
        Counting.of(
            jobs.numbers(env, 300)
                .filter(
                    n -> {
                      if (probe.counter(FAILURES).getAndSet(0) > 0) {
                        throw new IllegalStateException("once");
                      }
                      return true;
                    })));
  }
}
