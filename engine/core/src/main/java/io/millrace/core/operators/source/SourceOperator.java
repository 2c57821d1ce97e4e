package io.millrace.core.operators.source;

import static java.util.Objects.requireNonNull;

import io.millrace.api.functions.RuntimeContext;
import io.millrace.api.source.InputStatus;
import io.millrace.api.source.Source;
import io.millrace.api.source.SourceReader;
import io.millrace.api.source.SourceReaderContext;
import io.millrace.api.time.WatermarkStrategy;
import io.millrace.core.jit.Specializer;
import io.millrace.core.operators.RecordLists;
import io.millrace.core.serialization.Bytes;
import io.millrace.core.snapshot.ListSnapshot;
import io.millrace.core.spi.AsyncSnapshot;
import io.millrace.core.spi.OperatorContext;
import io.millrace.core.spi.RestoredState;
import io.millrace.core.spi.SourceStreamOperator;
import io.millrace.core.spi.StateHandle;
import io.millrace.core.time.CountingOutput;
import io.millrace.core.time.EventTimeTracker;
import io.millrace.core.time.WatermarkValve;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Runs a {@link SourceReader} in a task. */
final class SourceOperator<T, S> implements SourceStreamOperator, SourceReaderContext {
  private static final Specializer<Poller> POLLERS =
      new Specializer<>(MethodHandles.lookup(), ReaderPoller.class);
  private static final Specializer<Object> UNTRACKED =
      new Specializer<>(MethodHandles.lookup(), UntrackedOutput.class);

  private static final CompletableFuture<?> READY = CompletableFuture.completedFuture(null);

  static final String SPLITS = "splits";

  private final Source<T, S, ?> source;
  private final WatermarkStrategy<T> watermarks;
  private final OperatorContext context;
  private final List<S> restored = new ArrayList<>();
  private @Nullable SourceReader<T, S> reader;
  private @Nullable Poller poller;
  private volatile @Nullable CountingOutput<T> counted;

  /** A reader that had nothing is not polled until this is done, or it has been told of splits. */
  private CompletableFuture<?> available = READY;

  SourceOperator(Source<T, S, ?> source, WatermarkStrategy<T> watermarks, OperatorContext context) {
    this.watermarks = watermarks;
    this.source = source;
    this.context = context;
  }

  @Override
  public void restore(RestoredState state) throws IOException {
    restored.addAll(ListSnapshot.read(state, SPLITS, context.userCode()));
  }

  @Override
  public void open() throws Exception {
    reader = source.createReader(this);
    CountingOutput<T> output = readerOutput();
    counted = output;
    poller = POLLERS.newInstanceFor(output, reader, output, context.mailbox());
    if (!restored.isEmpty()) {
      reader().addSplits(restored);
    }
    reader().start();
  }

  @Override
  public InputStatus emitNext() throws Exception {
    if (!available.isDone()) {
      return InputStatus.NOTHING_AVAILABLE;
    }
    InputStatus status = requireNonNull(poller).poll();
    if (status == InputStatus.NOTHING_AVAILABLE) {
      available = reader().isAvailable();
    }
    return status;
  }

  @Override
  public long recordsRead() {
    CountingOutput<T> output = counted;
    return output == null ? 0 : output.records();
  }

  @Override
  public CompletableFuture<?> available() {
    return available;
  }

  @Override
  public void handleCoordinatorEvent(Bytes event) throws Exception {
    available = READY;
    if (event.equals(SourceEvents.NO_MORE_SPLITS)) {
      reader().notifyNoMoreSplits();
    } else {
      reader().addSplits(decode(event));
    }
  }

  @Override
  public void finish() {
    advanceToEndOfTime();
  }

  @Override
  public void advanceToEndOfTime() {
    context.output().emitWatermark(WatermarkValve.END_OF_TIME);
  }

  @Override
  public AsyncSnapshot snapshotState(long checkpointId) {
    return ListSnapshot.of(
        SPLITS,
        reader().snapshotState(checkpointId),
        StateHandle.Distribution.SPLIT,
        context.userCode());
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) throws Exception {
    reader().notifyCheckpointComplete(checkpointId);
  }

  @Override
  public void close() throws Exception {
    if (reader != null) {
      reader.close();
    }
  }

  @Override
  public RuntimeContext getRuntimeContext() {
    return context.runtime();
  }

  @Override
  public void sendSplitRequest() {
    context.sendToCoordinator(SourceEvents.SPLIT_REQUEST);
  }

  @SuppressWarnings("unchecked") // It is built around this operator's output.
  private CountingOutput<T> readerOutput() {
    if (!EventTimeTracker.isNeededFor(watermarks)) {
      return (CountingOutput<T>) UNTRACKED.newInstanceFor(context.output(), context.<T>output());
    }
    EventTimeTracker<T> tracker = new EventTimeTracker<>(watermarks, context);
    tracker.start();
    return tracker;
  }

  private List<S> decode(Bytes splits) {
    return RecordLists.<List<S>>decode(splits, context.userCode()).get(0);
  }

  private SourceReader<T, S> reader() {
    return requireNonNull(reader, "The source is not open");
  }
}
