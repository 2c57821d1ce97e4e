package io.millrace.jobmanager.checkpoint;

import io.millrace.core.job.SavepointFormat;
import io.millrace.core.storage.Storages;
import io.millrace.protocol.link.EventLoop;
import io.millrace.protocol.task.CheckpointBarrier;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The savepoints that wait for their turn, or for all tasks to run. It belongs to the event loop.
 */
final class SavepointQueue {
  private static final int MAX_REQUESTS = 16;

  private final SnapshotStore store;
  private final EventLoop loop;
  private final Duration patience;

  /** Every request that is unanswered, wherever it is. */
  private final Set<CompletableFuture<String>> open = new LinkedHashSet<>();

  private final Queue<SavepointRequest> waiting = new ArrayDeque<>();

  SavepointQueue(SnapshotStore store, EventLoop loop, Duration patience) {
    this.store = store;
    this.loop = loop;
    this.patience = patience;
  }

  /** A null {@code directory} stands for {@code savepoints} in the job's own. */
  CompletableFuture<String> add(
      CheckpointBarrier.Kind kind,
      SavepointFormat format,
      @Nullable String directory,
      Runnable onQueued) {
    open.removeIf(CompletableFuture::isDone);
    if (directory == null && !store.hasLog()) {
      return refused(
          "The job has no checkpoint directory to put a savepoint in. Name a directory for it.");
    }
    if (open.size() >= MAX_REQUESTS) {
      return refused("The job has %d savepoints under way. Wait for them.".formatted(MAX_REQUESTS));
    }
    CompletableFuture<String> path = new CompletableFuture<>();
    open.add(path);
    store.locate(
        directory == null ? Storages.below(store.location(), "savepoints") : directory,
        parent -> {
          SavepointRequest request = new SavepointRequest(kind, format, parent, path);
          enqueue(kind == CheckpointBarrier.Kind.DRAIN ? trialFor(request, onQueued) : request);
          onQueued.run();
        },
        problem -> SavepointRequest.fail(path, problem));
    return path;
  }

  /**
   * A job cannot go on once it has been drained, so a plain savepoint first shows that one can be
   * taken. It is kept only if the drain then fails, as a way back.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // Each outcome goes into the drain's.
  private SavepointRequest trialFor(SavepointRequest drain, Runnable onQueued) {
    CompletableFuture<String> trial = new CompletableFuture<>();

    trial.whenComplete(
        (saved, failure) -> {
          if (failure != null) {
            drain.path().completeExceptionally(failure);
          } else if (!drain.path().isDone()) {
            enqueue(after(saved, drain));
            onQueued.run();
          }
        });
    return new SavepointRequest(
        CheckpointBarrier.Kind.SAVEPOINT, drain.format(), drain.parent(), trial);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Likewise.
  private SavepointRequest after(String trial, SavepointRequest drain) {
    CompletableFuture<String> drained = new CompletableFuture<>();
    drained.whenComplete(
        (path, failure) -> {
          if (failure == null) {
            store.discard(trial);
            drain.path().complete(path);
          } else {
            drain
                .path()
                .completeExceptionally(
                    new CheckpointException(
                        "%s The savepoint %s was taken just before the drain."
                            .formatted(failure.getMessage(), trial)));
          }
        });
    return new SavepointRequest(drain.kind(), drain.format(), drain.parent(), drained);
  }

  private void enqueue(SavepointRequest request) {
    if (request.path().isDone()) {
      return; // It was given up while slow storage held up the check of its directory.
    }
    if (store.hasLog()
        && (request.parent() + "/").startsWith(Storages.below(store.location(), "data") + "/")) {
      request.fail("the job cleans up that directory. Name another.");
      return;
    }
    waiting.add(request);
    loop.schedule(
        patience,
        () -> {
          if (waiting.remove(request)) {
            request.fail(
                "it could not begin within %d ms. Ask again when all the job's tasks run."
                    .formatted(patience.toMillis()));
          }
        });
  }

  private static CompletableFuture<String> refused(String message) {
    return CompletableFuture.failedFuture(new CheckpointException(message));
  }

  boolean anyWaits() {
    return !waiting.isEmpty();
  }

  @Nullable SavepointRequest poll() {
    return waiting.poll();
  }

  void failAll(String reason) {
    List.copyOf(waiting).forEach(request -> request.fail(reason));
    waiting.clear();
    List.copyOf(open).forEach(path -> SavepointRequest.fail(path, reason));
  }
}
