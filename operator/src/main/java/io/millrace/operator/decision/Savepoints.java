package io.millrace.operator.decision;

import static java.util.Objects.requireNonNullElse;

import io.millrace.crds.Deployed;
import io.millrace.crds.FlinkJob;
import io.millrace.crds.FlinkJobStatus;
import io.millrace.crds.JobState;
import io.millrace.crds.SavepointsStatus;
import io.millrace.crds.Upgrade;
import io.millrace.operator.resources.Labels;
import io.millrace.operator.resources.Release;
import io.millrace.operator.resources.SharedDirectory;
import io.millrace.protocol.kubernetes.FromOperator;
import io.millrace.protocol.kubernetes.ToOperator;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which savepoints are due, and records how they went. An id names each request. */
final class Savepoints {
  /** More than a JobManager remembers, so that no answer is recorded twice. */
  private static final int KEPT = 10;

  private static final Duration CHECK_POD_EXIT = Duration.ofSeconds(3);

  private Savepoints() {}

  static List<FromOperator> due(
      FlinkJob job, FlinkJobStatus status, Deployed deployed, Observed seen) {
    SavepointsStatus known = status.savepoints();
    Upgrade upgrade = status.upgrade();
    if (deployed.state() != JobState.RUNNING || known == null) {
      return List.of();
    }
    if (upgrade != null && upgrade.phase() == Upgrade.Phase.STOPPING) {
      return awaitsCheckPod(upgrade, seen)
          ? List.of()
          : List.of(
              new FromOperator.Stop(
                  deployed.number(),
                  stopId(upgrade),
                  directoryFor(job, deployed, seen),
                  Specs.stopTimeout(job).toMillis()));
    }
    Optional<String> scheduled =
        Specs.savepointInterval(job.getSpec())
            .filter(
                interval ->
                    known.scheduledAt() != null
                        && seen.hasPassed(Instant.parse(known.scheduledAt()), interval))
            .map(interval -> scheduledId(known));
    return Stream.concat(manualId(job, known).stream(), scheduled.stream())
        .<FromOperator>map(
            id ->
                new FromOperator.TakeSavepoint(
                    deployed.number(), id, directoryFor(job, deployed, seen)))
        .toList();
  }

  /** While the job still runs, so that the new pods find its room free and its node idle. */
  private static boolean awaitsCheckPod(Upgrade stopping, Observed seen) {
    return stopping.target() != null
        && seen.pods().stream().anyMatch(Labels::isCheck)
        && !seen.hasPassed(stopping.number(), CHECK_POD_EXIT);
  }

  /**
   * The current spec's, so that a correction counts at once. If that is on a volume that the
   * running pods lack, it is their own, or after a failure the job's directory.
   */
  private static @Nullable String directoryFor(FlinkJob job, Deployed deployed, Observed seen) {
    String wanted = job.getSpec().savepointDirectory();
    Release running = seen.release(deployed).orElse(null);
    if (wanted == null || running == null || SharedDirectory.isShared(wanted, job, running)) {
      return wanted;
    }
    boolean lastFailed =
        Stream.ofNullable(job.getStatus())
            .flatMap(status -> Stream.ofNullable(status.savepoints()))
            .flatMap(known -> known.recent().stream().limit(1))
            .anyMatch(attempt -> attempt.path() == null);
    return lastFailed ? null : running.spec().savepointDirectory();
  }

  static Optional<String> problemOfStop(Upgrade stopping, ToOperator.Snapshots snapshots) {
    return snapshots.savepoints().stream()
        .filter(answer -> answer.id().equals(stopId(stopping)))
        .findAny()
        .map(ToOperator.Savepoint::problem);
  }

  static SavepointsStatus record(Situation now) {
    FlinkJobStatus last = now.job.getStatus();
    Long nonce = now.spec().job().savepointTriggerNonce();
    SavepointsStatus known =
        requireNonNullElse(
            last == null ? null : last.savepoints(),
            new SavepointsStatus(List.of(), nonce, null, null));
    String time = now.seen.now().truncatedTo(ChronoUnit.SECONDS).toString();

    List<SavepointsStatus.Attempt> recent = new ArrayList<>(known.recent());
    Set<String> answered = new HashSet<>();
    for (ToOperator.Savepoint answer :
        now.snapshots().map(ToOperator.Snapshots::savepoints).orElse(List.of())) {
      answered.add(answer.id());
      // A stop that was given up may have gone through all the same.
      recent.removeIf(
          earlier ->
              earlier.id().equals(answer.id()) && earlier.path() == null && answer.path() != null);
      if (recent.stream().noneMatch(earlier -> earlier.id().equals(answer.id()))) {
        recent.add(
            0, new SavepointsStatus.Attempt(answer.id(), time, answer.path(), answer.problem()));
      }
    }
    boolean triggered = manualId(now.job, known).filter(answered::contains).isPresent();
    boolean scheduleMoves = known.scheduledAt() == null || answered.contains(scheduledId(known));
    return new SavepointsStatus(
        recent.subList(0, Math.min(recent.size(), KEPT)),
        triggered ? nonce : known.triggerNonce(),
        triggered ? time : known.triggeredAt(),
        Specs.savepointInterval(now.spec())
            .map(interval -> scheduleMoves ? time : known.scheduledAt())
            .orElse(null));
  }

  /** With the time of the last, so that a nonce may be used again. */
  private static Optional<String> manualId(FlinkJob job, SavepointsStatus known) {
    return Optional.ofNullable(job.getSpec().job().savepointTriggerNonce())
        .filter(nonce -> !nonce.equals(known.triggerNonce()))
        .map(
            nonce ->
                "Manual/" + nonce + (known.triggeredAt() == null ? "" : "/" + known.triggeredAt()));
  }

  private static String scheduledId(SavepointsStatus known) {
    return "Scheduled/" + known.scheduledAt();
  }

  private static String stopId(Upgrade stopping) {
    return "Stop/" + stopping.number();
  }
}
