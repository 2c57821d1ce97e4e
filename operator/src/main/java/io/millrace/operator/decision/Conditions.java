package io.millrace.operator.decision;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConditionBuilder;
import io.millrace.crds.FlinkJobSpec;
import io.millrace.crds.FlinkJobStatus;
import io.millrace.crds.JobState;
import io.millrace.operator.resources.Release;
import io.millrace.protocol.kubernetes.ToOperator;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The conditions of a status. They also keep the verdicts on the deployed job and on the spec. */
final class Conditions {
  private static final String READY = "Ready";
  private static final String AVAILABLE = "Available";
  private static final String ACCEPTED = "Accepted";
  private static final String DURABLE = "Durable";
  private static final String NO_DIRECTORY = "NoCheckpointDirectory";

  private Conditions() {}

  static List<Condition> of(Situation now, Verdict verdict, @Nullable Verdict note) {
    boolean available = verdict.reason() == Reason.RUNNING || verdict.reason() == Reason.FINISHED;
    return List.of(
        condition(now, READY, available && note == null, note == null ? verdict : note),
        condition(now, AVAILABLE, available, verdict),
        note != null && note.reason().isWarning()
            ? condition(now, ACCEPTED, false, note)
            : condition(now, ACCEPTED, true, ACCEPTED, "Nothing holds up the spec."),
        durable(now));
  }

  private static Condition durable(Situation now) {
    FlinkJobSpec spec =
        now.release()
            .filter(release -> now.state() != JobState.SUSPENDED)
            .map(Release::spec)
            .orElse(now.spec());
    if (spec.checkpointDirectory() == null) {
      return condition(
          now,
          DURABLE,
          false,
          NO_DIRECTORY,
          "The job starts from its beginning after any failure. Set spec.checkpointing.directory.");
    }
    return now.snapshots()
        .map(ToOperator.Snapshots::problem)
        .map(problem -> condition(now, DURABLE, false, "CheckpointsFailing", problem))
        .orElseGet(
            () ->
                condition(
                    now, DURABLE, true, "Checkpointing", "The job has a checkpoint directory."));
  }

  static boolean lacksDirectory(FlinkJobStatus status) {
    return find(status, DURABLE).filter(it -> NO_DIRECTORY.equals(it.getReason())).isPresent();
  }

  /** On the deployed job. */
  static Verdict verdict(FlinkJobStatus status) {
    return verdict(status, AVAILABLE);
  }

  /** On the whole. */
  static Verdict summary(FlinkJobStatus status) {
    return verdict(status, READY);
  }

  static Optional<Verdict> refusal(@Nullable FlinkJobStatus status) {
    return find(status, ACCEPTED)
        .filter(accepted -> "False".equals(accepted.getStatus()))
        .map(Conditions::toVerdict);
  }

  private static Verdict verdict(FlinkJobStatus status, String type) {
    return find(status, type)
        .map(Conditions::toVerdict)
        .orElseGet(() -> new Verdict(Reason.DEPLOYING, status.message()));
  }

  private static Verdict toVerdict(Condition condition) {
    return new Verdict(Reason.parse(condition.getReason()), condition.getMessage());
  }

  private static Condition condition(Situation now, String type, boolean holds, Verdict verdict) {
    return condition(now, type, holds, verdict.reason().text(), verdict.message());
  }

  private static Condition condition(
      Situation now, String type, boolean holds, String reason, String message) {
    String value = holds ? "True" : "False";
    return new ConditionBuilder()
        .withType(type)
        .withStatus(value)
        .withReason(reason)
        .withMessage(message)
        .withObservedGeneration(now.job.getMetadata().getGeneration())
        .withLastTransitionTime(
            find(now.job.getStatus(), type)
                .filter(earlier -> value.equals(earlier.getStatus()))
                .map(Condition::getLastTransitionTime)
                .orElseGet(() -> now.seen.now().truncatedTo(ChronoUnit.SECONDS).toString()))
        .build();
  }

  private static Optional<Condition> find(@Nullable FlinkJobStatus status, String type) {
    return Stream.ofNullable(status)
        .flatMap(known -> known.conditions().stream())
        .filter(condition -> type.equals(condition.getType()))
        .findAny();
  }
}
