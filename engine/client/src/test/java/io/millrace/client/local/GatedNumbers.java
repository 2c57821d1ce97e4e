package io.millrace.client.local;

import io.millrace.api.source.Boundedness;
import io.millrace.api.source.DataGeneratorSource;
import io.millrace.api.source.DataGeneratorSource.Split;
import io.millrace.api.source.InputStatus;
import io.millrace.api.source.ReaderOutput;
import io.millrace.api.source.Source;
import io.millrace.api.source.SourceReader;
import io.millrace.api.source.SourceReaderContext;
import io.millrace.api.source.SplitEnumerator;
import io.millrace.api.source.SplitEnumeratorContext;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * The numbers from 0 up to {@code total}. Those from the probe's limit on wait, and barriers pass.
 */
record GatedNumbers(Probe probe, long total) implements Source<Long, Split, List<Split>> {
  static final String LIMIT = "limit";
  static final String EMITTED = "emitted";

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.BOUNDED;
  }

  @Override
  public String describeInput() {
    return total + " numbers";
  }

  @Override
  public SplitEnumerator<Split, List<Split>> createEnumerator(
      SplitEnumeratorContext<Split> context, List<Split> restored) {
    return DataGeneratorSource.bounded(total, n -> n).createEnumerator(context, restored);
  }

  @Override
  public SourceReader<Long, Split> createReader(SourceReaderContext context) {
    return new SourceReader<>() {
      private final Queue<Split> splits =
          new PriorityQueue<>(Comparator.comparingLong(Split::next));
      private boolean noMore;

      @Override
      public InputStatus pollNext(ReaderOutput<Long> output) {
        if (splits.isEmpty() && noMore) {
          return InputStatus.END_OF_INPUT;
        }
        if (!noMore || splits.element().next() >= probe.counter(LIMIT).get()) {
          return InputStatus.NOTHING_AVAILABLE;
        }
        Split split = splits.remove();
        if (split.next() + split.step() <= split.last()) {
          splits.add(new Split(split.next() + split.step(), split.last(), split.step()));
        }
        output.collect(split.next());
        probe.counter(EMITTED).incrementAndGet();
        return InputStatus.MORE_AVAILABLE;
      }

      @Override
      public CompletableFuture<?> isAvailable() {
        return new CompletableFuture<>().completeOnTimeout("", 5, TimeUnit.MILLISECONDS);
      }

      @Override
      public void addSplits(List<Split> more) {
        splits.addAll(more);
      }

      @Override
      public void notifyNoMoreSplits() {
        noMore = true;
      }

      @Override
      public List<Split> snapshotState(long checkpointId) {
        return List.copyOf(splits);
      }
    };
  }
}
