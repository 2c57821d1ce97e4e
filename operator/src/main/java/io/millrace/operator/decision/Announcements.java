package io.millrace.operator.decision;

import io.millrace.crds.Deployed;
import io.millrace.crds.FlinkJobStatus;
import io.millrace.crds.SavepointsStatus;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Picks the changes of a status that deserve an event. Counts that tick up do not. */
public final class Announcements {
  private Announcements() {}

  public static List<Verdict> between(@Nullable FlinkJobStatus before, FlinkJobStatus after) {
    Set<Verdict> news = new LinkedHashSet<>();
    for (SavepointsStatus.Attempt attempt : savepoints(after)) {
      if (!savepoints(before).contains(attempt)) {
        news.add(
            attempt.path() == null
                ? new Verdict(Reason.SAVEPOINT_FAILED, String.valueOf(attempt.error()))
                : new Verdict(
                    Reason.SAVEPOINT_TAKEN,
                    "The savepoint %s was taken.".formatted(attempt.path())));
      }
    }
    Verdict verdict = Conditions.verdict(after);
    if (before == null
        || numberOf(before) != numberOf(after)
        || Conditions.verdict(before).reason() != verdict.reason()) {
      news.add(verdict);
    }
    Verdict summary = Conditions.summary(after);
    boolean answersNewSpec =
        before != null
            && before.observedGeneration() != after.observedGeneration()
            && Conditions.refusal(after).isPresent()
            && !Conditions.summary(before).equals(summary);
    if (before == null
        || answersNewSpec
        || Conditions.summary(before).reason() != summary.reason()) {
      news.add(summary);
    }
    if (before != null && beginsAgain(before, after)) {
      news.add(
          new Verdict(
              Reason.STARTING_WITHOUT_STATE,
              "The job starts again without the state that it had, because it has no checkpoint directory."));
    }
    return List.copyOf(news);
  }

  /** By a failure or a rescale. A new deployment has a verdict that says so. */
  private static boolean beginsAgain(FlinkJobStatus before, FlinkJobStatus after) {
    return Conditions.lacksDirectory(after)
        && numberOf(before) == numberOf(after)
        && Optional.ofNullable(before.deployed()).filter(it -> it.state().isLive()).isPresent()
        && (after.restarts() > before.restarts() || after.parallelism() != before.parallelism());
  }

  private static long numberOf(FlinkJobStatus status) {
    return Optional.ofNullable(status.deployed()).map(Deployed::number).orElse(0L);
  }

  private static List<SavepointsStatus.Attempt> savepoints(@Nullable FlinkJobStatus status) {
    return Optional.ofNullable(status)
        .map(FlinkJobStatus::savepoints)
        .map(SavepointsStatus::recent)
        .orElse(List.of());
  }
}
