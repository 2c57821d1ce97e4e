package io.millrace.operator.decision;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.client.readiness.Readiness;
import io.millrace.core.job.JobStatus;
import io.millrace.crds.Deployed;
import io.millrace.crds.FlinkJob;
import io.millrace.crds.FlinkJobSpec;
import io.millrace.crds.FlinkJobStatus;
import io.millrace.crds.JobState;
import io.millrace.crds.LastGood;
import io.millrace.crds.Revision;
import io.millrace.crds.Upgrade;
import io.millrace.crds.UpgradeMode;
import io.millrace.operator.resources.Release;
import io.millrace.protocol.kubernetes.JobDefinition.Rollback;
import io.millrace.protocol.kubernetes.ToOperator;
import io.millrace.protocol.kubernetes.ToOperator.JobReport;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A job in one round: its spec, what was recorded, and what is seen. It answers, and decides
 * nothing.
 */
final class Situation {
  /** A new version that restarts this often before its first checkpoint is not waited for. */
  private static final int TOO_MANY_RESTARTS = 10;

  final FlinkJob job;
  final Observed seen;
  final Revision wanted;
  final Progress progress;
  final @Nullable Upgrade upgrade;

  /** Null once the deployed version has proved itself. */
  final @Nullable LastGood lastGood;

  /** Why the operator could not take one of its steps. */
  final @Nullable Verdict obstacle;

  Situation(FlinkJob job, Observed seen, @Nullable Verdict obstacle) {
    this.job = job;
    this.seen = seen;
    this.obstacle = obstacle;
    FlinkJobStatus last = job.getStatus();
    wanted = Specs.revision(job.getSpec());
    progress = Progress.observe(last, seen, obstacle);
    upgrade = last == null ? null : last.upgrade();
    LastGood recorded = last == null ? null : last.lastGood();
    lastGood =
        recorded == null
                || hasProvedItself()
                || hasHalted(ToOperator.Halt.ROLLBACK_REFUSED)
                || !seen.releases().containsKey(recorded.number())
            ? null
            : recorded;
  }

  private boolean hasProvedItself() {
    return state() == JobState.FINISHED
        || (state() == JobState.RUNNING && rollback() == Rollback.WHOLE)
        || snapshots().map(ToOperator.Snapshots::checkpoint).isPresent()
        || (!isDurable() && state() == JobState.RUNNING && isPastRollbackTimeout());
  }

  /** Whether a version that has yet to prove itself has failed to. */
  boolean isUnhealthy() {
    return state() == JobState.FAILED
        || (isRestartingItself() && progress.restarts() >= TOO_MANY_RESTARTS)
        || (isPastRollbackTimeout()
            && !(seen.contact() instanceof Contact.Dialling)
            && (state() != JobState.RUNNING
                || snapshots().map(ToOperator.Snapshots::problem).isPresent()));
  }

  /** Whether its JobManager says so, and is not merely unheard. */
  boolean isRestartingItself() {
    return report().filter(report -> report.status() == JobStatus.RESTARTING).isPresent();
  }

  private boolean isPastRollbackTimeout() {
    return seen.hasPassed(deployed().number(), Specs.rollbackTimeout(job));
  }

  /** A JobManager that is up but not heard may be running its job all the same. */
  boolean mayBeRunning() {
    return state() == JobState.RUNNING
        || (state().isLive()
            && report().isEmpty()
            && seen.jobManagerPod(deployed()).filter(Readiness::isPodReady).isPresent());
  }

  boolean isDeployed() {
    return progress.deployed() != null;
  }

  Deployed deployed() {
    return requireNonNull(progress.deployed());
  }

  JobState state() {
    return progress.state();
  }

  FlinkJobSpec spec() {
    return job.getSpec();
  }

  boolean isIn(UpgradeMode mode) {
    return spec().job().upgradeMode() == mode;
  }

  boolean isIn(Upgrade.Phase phase) {
    return upgrade != null && upgrade.phase() == phase;
  }

  Optional<JobReport> report() {
    return seen.report(progress.deployed());
  }

  Optional<ToOperator.Snapshots> snapshots() {
    return seen.snapshots(progress.deployed());
  }

  Optional<ToOperator.Halt> halt() {
    return report().map(JobReport::halt);
  }

  boolean hasHalted(ToOperator.Halt reason) {
    return halt().filter(reason::equals).isPresent();
  }

  Optional<Release> release() {
    return Optional.ofNullable(progress.deployed()).flatMap(seen::release);
  }

  Rollback rollback() {
    return release().map(release -> release.launch().takeover().rollback()).orElse(Rollback.NONE);
  }

  boolean isDurable() {
    return release().filter(Release::isDurable).isPresent();
  }

  boolean needsNewPods() {
    return !isDeployed()
        || !deployed().revision().restartDigest().equals(wanted.restartDigest())
        || namesNewSavepoint();
  }

  /** Whether an edit has set or changed the initial savepoint. */
  boolean namesNewSavepoint() {
    String path = Specs.initialSavepoint(spec());
    return path != null
        && release()
            .filter(before -> !path.equals(Specs.initialSavepoint(before.spec())))
            .isPresent()
        && !deployed().revision().startDigest().equals(wanted.startDigest());
  }

  /** Whether the status has yet to answer the spec. */
  boolean isEdited() {
    FlinkJobStatus last = job.getStatus();
    return last == null || last.observedGeneration() != job.getMetadata().getGeneration();
  }

  /** Whether the recorded upgrade is about the current spec. */
  boolean isUpgradingToSpec() {
    return upgrade != null && wanted.equals(upgrade.target());
  }

  /** What the job runs at, which is not what a rescale that is waiting or refused asks for. */
  int parallelism() {
    FlinkJobStatus last = job.getStatus();
    return report()
        .map(JobReport::scale)
        .map(ToOperator.Scale::parallelism)
        .orElse(last == null ? 0 : last.parallelism());
  }

  /** The deployed spec, at the parallelism that it runs at. */
  Revision running() {
    Revision deployed = deployed().revision();
    return state().isLive()
        ? new Revision(deployed.restartDigest(), deployed.startDigest(), Math.max(1, parallelism()))
        : deployed;
  }

  /** From the clock, so that numbers also rise when a FlinkJob is deleted and applied again. */
  long nextNumber() {
    long highest =
        Math.max(isDeployed() ? deployed().number() : 0, upgrade == null ? 0 : upgrade.number());
    return Math.max(seen.now().toEpochMilli(), highest + 1);
  }

  /** Leaves everything as it is recorded. */
  Course keep(@Nullable Verdict note) {
    return keep(upgrade, note);
  }

  Course keep(@Nullable Upgrade next, @Nullable Verdict note) {
    return new Course(progress, next, lastGood, note, null);
  }
}
