package io.millrace.client.simulation;

import io.millrace.api.source.Boundedness;
import io.millrace.api.source.InputStatus;
import io.millrace.api.source.ReaderOutput;
import io.millrace.api.source.ResumableSource;
import io.millrace.api.source.ResumeContext;
import io.millrace.api.source.SourceReader;
import io.millrace.api.source.SourceReaderContext;
import io.millrace.api.source.SplitEnumerator;
import io.millrace.api.source.SplitEnumeratorContext;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A source of the numbers from {@code from} up to {@code to}. Readers ask for a few at a time. */
record Ranges(int from, int to)
    implements ResumableSource<Integer, Ranges.Range, List<Ranges.Range>> {
  private static final int SPLIT = 6;

  record Range(int next, int end) {}

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.BOUNDED;
  }

  @Override
  public String describeInput() {
    return from + " up to " + to;
  }

  @Override
  public List<Range> resume(List<Range> state, ResumeContext<Range> context) {
    return Stream.concat(context.takeSplits().stream(), state.stream()).toList();
  }

  @Override
  public SplitEnumerator<Range, List<Range>> createEnumerator(
      SplitEnumeratorContext<Range> context, List<Range> restored) {
    Deque<Range> left = new ArrayDeque<>(restored == null ? List.of() : restored);
    for (int start = from; restored == null && start < to; start += SPLIT) {
      left.add(new Range(start, Math.min(to, start + SPLIT)));
    }
    return new SplitEnumerator<>() {
      @Override
      public void handleSplitRequest(int subtask) throws IOException {
        World.current.maybeFail("an enumerator", 10);
        if (left.isEmpty()) {
          context.signalNoMoreSplits(subtask);
        } else {
          context.assignSplit(left.remove(), subtask);
        }
      }

      @Override
      public void addSplitsBack(List<Range> splits, int subtask) {
        World.current.seen.add(splits.isEmpty() ? "region restarted" : "split taken back");
        left.addAll(splits);
      }

      @Override
      public List<Range> snapshotState(long checkpointId) {
        return List.copyOf(left);
      }
    };
  }

  @Override
  public SourceReader<Integer, Range> createReader(SourceReaderContext context) {
    return new Reader(context);
  }

  private static final class Reader implements SourceReader<Integer, Range> {
    private final SourceReaderContext context;
    private final Deque<Range> splits = new ArrayDeque<>();
    private CompletableFuture<?> due = CompletableFuture.completedFuture(true);
    private boolean asked;
    private boolean noMore;

    Reader(SourceReaderContext context) {
      this.context = context;
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Integer> output) throws IOException {
      if (splits.isEmpty()) {
        if (!asked) {
          asked = true;
          context.sendSplitRequest();
        }
        return noMore ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
      }
      if (!due.isDone()) {
        return InputStatus.NOTHING_AVAILABLE;
      }
      World.current.maybeFail("a reader", 10);
      Range split = splits.remove();
      if (split.next() + 1 < split.end()) {
        splits.addFirst(new Range(split.next() + 1, split.end()));
      }
      output.collect(split.next());
      if (World.current.random.nextBoolean()) {
        due = Fibers.after(World.current.random.nextInt(40));
      }
      return InputStatus.MORE_AVAILABLE;
    }

    @Override
    public CompletableFuture<?> isAvailable() {
      return splits.isEmpty() ? new CompletableFuture<>() : due;
    }

    @Override
    public void addSplits(List<Range> more) {
      splits.addAll(more);
      asked = false;
    }

    @Override
    public void notifyNoMoreSplits() {
      noMore = true;
    }

    @Override
    public List<Range> snapshotState(long checkpointId) {
      return List.copyOf(splits);
    }
  }
}
