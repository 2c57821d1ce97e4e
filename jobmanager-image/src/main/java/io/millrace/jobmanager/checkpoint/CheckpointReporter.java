package io.millrace.jobmanager.checkpoint;

import io.millrace.core.text.Secrets;
import io.millrace.jobmanager.snapshot.Snapshot;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Tells the log and the job's status how its snapshots go. It belongs to the event loop. */
final class CheckpointReporter {
  private static final Logger LOG = LoggerFactory.getLogger(CheckpointCoordinator.class);

  private final String job;
  private CheckpointStats stats = CheckpointStats.NONE;

  CheckpointReporter(String job) {
    this.job = job;
  }

  CheckpointStats stats() {
    return stats;
  }

  void completed(Snapshot checkpoint, long now) {
    stats = stats.afterSuccess(checkpoint, now);
    LOG.debug("Job '{}' completed checkpoint {}", job, checkpoint.metadata().id());
  }

  void failed(long checkpointId, String reason) {
    String problem = "Checkpoint %d failed: %s".formatted(checkpointId, Secrets.hide(reason));
    warnOnce(problem);
    stats = stats.afterFailure(problem);
  }

  /** It is not yet known whether a checkpoint counts. */
  void stalled(String problem) {
    warnOnce(problem);
    stats = stats.stalled(Secrets.hide(problem));
  }

  void saved(String path) {
    LOG.info("Job '{}' wrote the savepoint {}", job, path);
  }

  void savepointFailed(String reason) {
    LOG.info("A savepoint of job '{}' failed: {}", job, reason);
  }

  /** A terminal shows warnings, so only the first of a series of failures is one. */
  private void warnOnce(String problem) {
    LOG.atLevel(stats.problem() == null ? Level.WARN : Level.INFO)
        .log("Job '{}': {}", job, problem);
  }
}
