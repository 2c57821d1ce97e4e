package io.millrace.client.local;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.api.source.Boundedness;
import io.millrace.api.source.DataGeneratorSource.Split;
import io.millrace.api.source.InputStatus;
import io.millrace.api.source.ReaderOutput;
import io.millrace.api.source.Source;
import io.millrace.api.source.SourceReader;
import io.millrace.api.source.SourceReaderContext;
import io.millrace.api.source.SplitEnumerator;
import io.millrace.api.source.SplitEnumeratorContext;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class AvailabilityTest {
  @TempDir private Path directory;
  @RegisterExtension final Restarts jobs = new Restarts(() -> directory);

  @Test
  void checkpointsDoNotMakeTheTaskPollAReaderThatWaits() {
    Waiting source = new Waiting(jobs.probe);

    jobs.start(1, env -> jobs.commit(env.fromSource(source, "Waiting")))
        .until(() -> jobs.probe.counter("polls").get() > 0)
        .awaitCheckpoints(5);

    assertThat(jobs.probe.counter("polls")).hasValue(1);
  }

  /** It counts the polls after the last news of splits, and never has a record. */
  private record Waiting(Probe probe) implements Source<Long, Split, List<Split>> {
    @Override
    public Boundedness getBoundedness() {
      return Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SplitEnumerator<Split, List<Split>> createEnumerator(
        SplitEnumeratorContext<Split> context, List<Split> restored) {
      return new GatedNumbers(probe, 1).createEnumerator(context, restored);
    }

    @Override
    public SourceReader<Long, Split> createReader(SourceReaderContext context) {
      return new SourceReader<>() {
        private int step;

        @Override
        public InputStatus pollNext(ReaderOutput<Long> output) {
          probe.counter("polls").addAndGet(step);
          return InputStatus.NOTHING_AVAILABLE;
        }

        @Override
        public void addSplits(List<Split> splits) {}

        @Override
        public void notifyNoMoreSplits() {
          step = 1;
        }

        @Override
        public List<Split> snapshotState(long checkpointId) {
          return List.of();
        }
      };
    }
  }
}
