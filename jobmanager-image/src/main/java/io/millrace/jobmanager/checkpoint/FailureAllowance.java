package io.millrace.jobmanager.checkpoint;

import io.millrace.core.job.CheckpointSettings;
import io.millrace.core.job.Failure;
import java.util.Map;
import java.util.Optional;

/**
 * Counts the checkpoints that fail in a row. As in Flink, those that time out or cannot be stored
 * count, and those that a restart cuts short do not.
 */
final class FailureAllowance {
  private final int tolerable;
  private long failed;

  FailureAllowance(Map<String, String> configuration) {
    tolerable = CheckpointSettings.TOLERABLE_FAILURES.from(configuration);
  }

  void succeeded() {
    failed = 0;
  }

  /** Returns why the job must restart, if it must. The count then begins again. */
  Optional<Failure> failed(long checkpointId, String reason) {
    if (++failed <= tolerable) {
      return Optional.empty();
    }
    failed = 0;
    String message =
        "Checkpoint %d failed: %s That is more in a row than the %d that %s allows."
            .formatted(
                checkpointId,
                reason.endsWith(".") ? reason : reason + ".",
                tolerable,
                CheckpointSettings.TOLERABLE_FAILURES.key());
    return Optional.of(new Failure(message, "", true, Failure.Blame.STORAGE));
  }
}
