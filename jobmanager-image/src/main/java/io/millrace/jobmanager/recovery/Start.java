package io.millrace.jobmanager.recovery;

import io.millrace.core.jobgraph.JobGraph;
import io.millrace.jobmanager.checkpoint.CheckpointDirectory;
import io.millrace.jobmanager.snapshot.Snapshot;
import io.millrace.protocol.task.TaskDeploymentDescriptor.SharedStorage;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** What comes of starting a job. */
public sealed interface Start {
  /** A sentence for the user; null for a job that begins with no snapshot and takes none. */
  @Nullable String origin();

  /** The job has finished before, and does not run again. */
  record AlreadyFinished(@Override String origin) implements Start {}

  /**
   * The job is to run.
   *
   * @param job as it was submitted, but with the snapshot's max parallelism
   * @param claim null if it has no checkpoint directory
   */
  record Run(
      JobGraph job,
      @Nullable Snapshot restored,
      OperatorNotes notes,
      @Nullable Claim claim,
      @Override @Nullable String origin)
      implements Start {
    Run saying(String sentence) {
      return new Run(job, restored, notes, claim, sentence);
    }

    Run under(Claim held) {
      return new Run(job, restored, notes, held, origin);
    }
  }

  /** This JobManager's hold on a job's directory. */
  record Claim(
      CheckpointDirectory directory,
      long epoch,
      String runId,
      long lastCheckpointId,
      SharedStorage shared,
      Hold hold) {
    Claim with(Hold other) {
      return new Claim(directory, epoch, runId, lastCheckpointId, shared, other);
    }
  }

  /** Hears that the job no longer runs on this JobManager. It may wait for storage. */
  interface Hold {
    void release(boolean cancelled) throws IOException;
  }
}
