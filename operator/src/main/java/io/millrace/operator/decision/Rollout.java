package io.millrace.operator.decision;

import io.fabric8.kubernetes.api.model.Pod;
import io.millrace.crds.DesiredState;
import io.millrace.crds.FlinkJob;
import io.millrace.crds.FlinkJobStatus;
import io.millrace.crds.JobState;
import io.millrace.crds.Revision;
import io.millrace.crds.Upgrade;
import io.millrace.crds.UpgradeMode;
import io.millrace.protocol.kubernetes.CheckResult;
import io.millrace.protocol.kubernetes.JobDefinition.Rollback;
import io.millrace.protocol.kubernetes.ToOperator;
import io.millrace.protocol.kubernetes.ToOperator.JobReport;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides what becomes of a spec: whether it is refused, checked, deployed or rolled back, and how
 * the running job stops for it. It only says what to record; the {@link Planner} acts on records.
 */
public final class Rollout {
  private static final String STAYS =
      "The new spec was refused, so the previous one stays in place.";

  /** For the JobManager's own answer to a stop that has run out of time. */
  private static final Duration STOP_GRACE = Duration.ofSeconds(5);

  private static final Duration SAVEPOINT_RETRY = Duration.ofMinutes(1);

  private final Situation now;
  private final Launches launches;
  private final StateGuard guard;
  private final TaskManagerCap cap;
  private final Supplier<Optional<Verdict>> dryRun;

  /**
   * Looks at one round.
   *
   * @param obstacle why the operator could not take one of its steps
   * @param dryRun what Kubernetes has against the spec's pods; asked only if that matters
   */
  public Rollout(
      FlinkJob job,
      Observed seen,
      @Nullable Verdict obstacle,
      TaskManagerCap cap,
      Supplier<Optional<Verdict>> dryRun) {
    now = new Situation(job, seen, obstacle);
    guard = new StateGuard(now);
    launches = new Launches(now, guard);
    this.cap = cap;
    this.dryRun = dryRun;
  }

  public Course decide() {
    if (now.job.isMarkedForDeletion() || now.spec().job().state() == DesiredState.SUSPENDED) {
      return suspend();
    }
    Course course = follow();
    Upgrade next = course.upgrade();
    boolean moving =
        course.launch() != null
            || (next != null
                && (next.phase() == Upgrade.Phase.CHECKING
                    || next.phase() == Upgrade.Phase.STOPPING));
    return now.lastGood != null && now.rollback() != Rollback.WHOLE && !moving && now.isUnhealthy()
        ? launches.rollBack(now.lastGood)
        : course;
  }

  /** For when what {@link #decide} said cannot be stored. */
  public Course blocked(Verdict reason) {
    return now.isDeployed() ? now.keep(reason) : refuse(reason);
  }

  /** Turns a course into the status to write. */
  public FlinkJobStatus toStatus(Course course) {
    return Statuses.of(now, course);
  }

  private Course follow() {
    if (!now.isDeployed() || now.state() == JobState.SUSPENDED) {
      return deployUnlessRefused();
    }
    if (now.halt().isPresent() || (now.release().isEmpty() && !now.state().hasEnded())) {
      return replace();
    }
    Optional<Verdict> held = held();
    if (held.isPresent()) {
      return now.keep(held.get());
    }
    if (now.state().isLive()) {
      return now.needsNewPods() ? upgrade() : adjust();
    }
    // Nothing runs that a check could protect, so a correction takes effect at once.
    boolean changed =
        now.state() == JobState.FINISHED
            ? now.needsNewPods()
            : !now.deployed().revision().equals(now.wanted);
    return changed
        ? deployUnlessRefused()
        : now.keep(null, now.state().hasEnded() ? now.obstacle : null);
  }

  private Course deployUnlessRefused() {
    return refusal().map(this::refuse).orElseGet(launches::deploy);
  }

  /** The deployment cannot go on, so something must take its place. */
  private Course replace() {
    if (!now.hasHalted(ToOperator.Halt.STOPPED)) {
      return deployUnlessRefused();
    }
    return held()
        .map(note -> launches.again(now.upgrade, note))
        .or(() -> refusal().map(refusal -> launches.again(null, refusal.after(STAYS))))
        .orElseGet(launches::deploy);
  }

  /** Why this very spec was given up. */
  private Optional<Verdict> held() {
    return now.isUpgradingToSpec()
            && (now.isIn(Upgrade.Phase.REFUSED) || now.isIn(Upgrade.Phase.ROLLED_BACK))
        ? Conditions.refusal(now.job.getStatus())
        : Optional.empty();
  }

  /** Takes on a change that needs no new pods. */
  private Course adjust() {
    Revision deployed = now.deployed().revision();
    if (!deployed.equals(now.wanted)) {
      boolean rescales = deployed.parallelism() != now.wanted.parallelism();
      Optional<Verdict> refusal = rescales ? guard.lossOfLiveState("rescaled") : Optional.empty();
      refusal =
          refusal
              .or(
                  () ->
                      rescales
                          ? cap.refusal(now.wanted.parallelism(), now.spec())
                          : Optional.empty())
              .or(
                  () ->
                      deployed.startDigest().equals(now.wanted.startDigest())
                          ? Optional.empty()
                          : dryRun.get());
      if (refusal.isPresent()) {
        return refuse(refusal.get());
      }
    }
    return new Course(now.progress.running(now.wanted), null, now.lastGood, rescaleNote(), null);
  }

  private @Nullable Verdict rescaleNote() {
    int target = now.wanted.parallelism();
    if (now.state() != JobState.RUNNING) {
      return null;
    }
    if (now.parallelism() == target || now.obstacle != null) {
      return now.obstacle;
    }
    String stays =
        "The job runs on at parallelism %d, and not %d.".formatted(now.parallelism(), target);
    return now.report()
        .map(JobReport::scale)
        .filter(scale -> scale.asked() == target)
        .map(ToOperator.Scale::refusal)
        .map(refusal -> new Verdict(Reason.RESCALE_REFUSED, refusal))
        .or(() -> PodTrouble.find(now.deployed(), now.seen))
        .map(trouble -> trouble.after(stays))
        .orElse(
            new Verdict(
                Reason.RESCALING,
                "Rescaling from parallelism %d to %d.".formatted(now.parallelism(), target)));
  }

  private Course upgrade() {
    Optional<Verdict> refusal = refusal();
    if (refusal.isPresent()) {
      return refuse(refusal.get());
    }
    Upgrade upgrade = now.upgrade;
    boolean begun = upgrade != null && now.isUpgradingToSpec();
    if (begun && (now.isIn(Upgrade.Phase.STOPPING) || now.isIn(Upgrade.Phase.SAVEPOINT_FAILED))) {
      return stop(now.wanted, launches::deploy);
    }
    // Only the job's log knows whether a savepoint was used, and the job must not stop to find out.
    boolean mustCheck = now.namesNewSavepoint() && now.isDurable() && !guard.startsAfresh();
    if (Boolean.TRUE.equals(now.spec().upgradeOrDefault().skipCheck()) && !mustCheck) {
      return stop(now.wanted, launches::deploy);
    }
    Verdict checking =
        new Verdict(
            Reason.CHECKING,
            "Checking that the new spec could start, while the previous one runs on.");
    return upgrade != null && begun && now.isIn(Upgrade.Phase.CHECKING)
        ? awaitCheck(upgrade, checking)
        : launches.check(checking);
  }

  private Course awaitCheck(Upgrade upgrade, Verdict checking) {
    Optional<Pod> pod = now.seen.checkPod(upgrade);
    CheckResult result = pod.flatMap(Checks::resultOf).orElse(null);
    if (result != null) {
      return Optional.ofNullable(result.problem())
          .map(problem -> new Verdict(Reason.CHECK_FAILED, problem))
          .or(() -> cap.refusal(result.slotsNeeded(), now.spec()))
          .map(this::giveUp)
          .orElseGet(() -> stop(now.wanted, launches::deploy));
    }
    Optional<Verdict> trouble =
        Optional.ofNullable(now.obstacle)
            .or(() -> pod.flatMap(each -> PodTrouble.of(each, now.seen.now())));
    Duration timeout = Specs.checkTimeout(now.job);
    if (now.seen.hasPassed(upgrade.number(), timeout)) {
      return giveUp(
          new Verdict(
              Reason.CHECK_FAILED,
              "Its check did not end within %d s. Raise spec.upgrade.checkTimeout, or set spec.upgrade.skipCheck. %s"
                  .formatted(timeout.toSeconds(), trouble.map(Verdict::message).orElse(""))));
    }
    return now.keep(
        trouble
            .map(found -> found.after("The previous spec runs on while the new one is checked."))
            .orElse(checking));
  }

  private Course giveUp(Verdict reason) {
    return now.keep(
        new Upgrade(Upgrade.Phase.REFUSED, now.wanted, now.nextNumber()), reason.after(STAYS));
  }

  private Course suspend() {
    Course suspended = new Course(now.progress.suspended(), null, null, now.obstacle, null);
    if (now.state() == JobState.FINISHED) {
      return now.keep(null, null); // Or resuming would run it again.
    }
    if (!now.state().isLive() || now.halt().isPresent()) {
      return suspended;
    }
    Optional<Verdict> loss =
        now.job.isMarkedForDeletion() ? Optional.empty() : guard.lossOfLiveState("suspended");
    return loss.map(this::refuse).orElseGet(() -> stop(null, () -> suspended));
  }

  /**
   * Has the job stop with a savepoint where that is wanted and can be had, and goes on either way,
   * unless the mode insists on one.
   */
  private Course stop(@Nullable Revision target, Supplier<Course> next) {
    if (!now.isDurable() || (now.isIn(UpgradeMode.LAST_STATE) && !now.job.isMarkedForDeletion())) {
      return next.get();
    }
    boolean insists = now.isIn(UpgradeMode.SAVEPOINT) && !now.job.isMarkedForDeletion();
    Upgrade upgrade = now.upgrade;
    boolean sameTarget = upgrade != null && Objects.equals(upgrade.target(), target);
    if (upgrade != null
        && insists
        && sameTarget
        && now.isIn(Upgrade.Phase.SAVEPOINT_FAILED)
        && !now.isEdited()) {
      boolean due = now.seen.hasPassed(upgrade.number(), SAVEPOINT_RETRY);
      // It may restart for ever, and the new spec is what would mend it.
      if (due && now.isRestartingItself()) {
        return next.get();
      }
      if (!due || now.state() != JobState.RUNNING) {
        return now.keep(Conditions.refusal(now.job.getStatus()).orElse(null));
      }
    }
    // A stop that is under way serves any target, so the job is stopped only once.
    Upgrade stopping =
        new Upgrade(
            Upgrade.Phase.STOPPING,
            target,
            upgrade != null && now.isIn(Upgrade.Phase.STOPPING)
                ? upgrade.number()
                : now.nextNumber());
    String problem = problemWith(stopping).orElse(null);
    if (problem == null) {
      return now.keep(
          stopping,
          new Verdict(
              target == null ? Reason.SUSPENDING : Reason.UPGRADING,
              "Stopping the job with a savepoint."));
    }
    return insists
        ? now.keep(
            new Upgrade(Upgrade.Phase.SAVEPOINT_FAILED, target, now.nextNumber()),
            new Verdict(
                Reason.SAVEPOINT_FAILED,
                "The job is not stopped without a savepoint, which is tried every minute. To go on from its latest checkpoint, remove spec.job.upgradeMode. "
                    + problem))
        : next.get();
  }

  private Optional<String> problemWith(Upgrade stopping) {
    Duration timeout = Specs.stopTimeout(now.job);
    return now.snapshots()
        .flatMap(snapshots -> Savepoints.problemOfStop(stopping, snapshots))
        .or(
            () ->
                now.state() == JobState.RUNNING
                    ? Optional.empty()
                    : Optional.of("The job does not run: " + now.progress.verdict().message()))
        .or(
            () ->
                now.seen.hasPassed(stopping.number(), timeout.plus(STOP_GRACE))
                    ? Optional.of(
                        "The job did not stop within %d s.".formatted(timeout.toSeconds()))
                    : Optional.empty());
  }

  /** What speaks against deploying the spec. */
  private Optional<Verdict> refusal() {
    return guard
        .lossOfLiveState(
            now.release().isPresent()
                ? "upgraded"
                : "deployed again, which the loss of its Secret calls for")
        .or(guard::lossOfStoredState)
        .or(() -> cap.refusal(now.wanted.parallelism(), now.spec()))
        .or(() -> now.isUpgradingToSpec() ? Optional.empty() : dryRun.get());
  }

  private Course refuse(Verdict fresh) {
    Verdict refusal = firstWords(now.isDeployed() ? fresh.after(STAYS) : fresh);
    return now.isDeployed()
        ? now.keep(null, refusal)
        : new Course(Progress.refused(refusal), null, null, refusal, null);
  }

  /** Kubernetes lists faults in a new order each time, which would be a new status each time. */
  private Verdict firstWords(Verdict fresh) {
    if (now.isEdited() || fresh.reason() != Reason.INVALID_SPEC) {
      return fresh;
    }
    return Conditions.refusal(now.job.getStatus())
        .filter(first -> first.reason() == fresh.reason())
        .orElse(fresh);
  }
}
