package io.millrace.jobmanager.checkpoint;

import io.millrace.core.job.SavepointFormat;
import io.millrace.protocol.task.CheckpointBarrier;
import java.util.concurrent.CompletableFuture;

/**
 * A savepoint that someone waits for.
 *
 * @param parent the location of the directory that it is made in
 * @param path completes when it is written, and for a stop when it may be committed too
 */
record SavepointRequest(
    CheckpointBarrier.Kind kind,
    SavepointFormat format,
    String parent,
    CompletableFuture<String> path) {
  void fail(String reason) {
    fail(path, reason);
  }

  static void fail(CompletableFuture<String> path, String reason) {
    path.completeExceptionally(new CheckpointException("The savepoint failed: " + reason));
  }
}
