package io.millrace.operator.decision;

import io.millrace.crds.FlinkJobSpec;
import io.millrace.crds.JobState;
import io.millrace.crds.UpgradeMode;
import io.millrace.operator.resources.Release;
import io.millrace.protocol.kubernetes.ToOperator;
import java.util.Optional;

/**
 * Decides when a change may cost a job its state. {@code upgradeMode: stateless} tends to stay in a
 * YAML for good, so the line alone is not consent to whatever is edited later.
 */
record StateGuard(Situation now) {
  private static final String REMEDY =
      "set spec.job.upgradeMode to stateless and change spec.restartNonce";

  /** Whether the spec's deployment is to drop the checkpoints that it finds. */
  boolean startsAfresh() {
    // A version whose rollback was refused has had its fresh start, and checkpoints since.
    return now.isIn(UpgradeMode.STATELESS)
        && !now.hasHalted(ToOperator.Halt.ROLLBACK_REFUSED)
        && now.release().filter(this::isToBeLeftBehind).isPresent();
  }

  private boolean isToBeLeftBehind(Release before) {
    boolean stillToStartAfresh =
        before.launch().takeover().afresh()
            && (now.state() == JobState.PENDING || now.state() == JobState.UPGRADING);
    return stillToStartAfresh
        || Specs.startsAnotherProgram(before.spec(), now.spec())
        || now.namesNewSavepoint()
        || (addsStateless(before.spec())
            && (now.state() == JobState.FAILED
                || Specs.mayHoldAnotherProgram(before.spec(), now.spec())));
  }

  /** A release that lags behind the status does not tell what the last spec had. */
  private boolean addsStateless(FlinkJobSpec before) {
    return before.job().upgradeMode() != UpgradeMode.STATELESS
        && Specs.revision(before).startDigest().equals(now.deployed().revision().startDigest());
  }

  /** A job without checkpoints has state only while it runs. If it has not said, it may have. */
  Optional<Verdict> lossOfLiveState(String ifItWere) {
    boolean loses =
        now.mayBeRunning()
            && !now.isDurable()
            && now.deployed().stateDirectory() == null
            && now.snapshots().map(this::mayHaveState).orElse(true)
            && !acceptsLossOfLiveState();
    return loses
        ? Optional.of(
            new Verdict(
                Reason.STATE_WOULD_BE_LOST,
                "The job has state but no checkpoint directory, so it would lose that if it were %s. To accept that, %s."
                    .formatted(ifItWere, REMEDY)))
        : Optional.empty();
  }

  private boolean mayHaveState(ToOperator.Snapshots report) {
    return report.stateful()
        || (!report.seesFlinkState()
            && now.release().filter(running -> running.spec().flinkVersion() != null).isPresent());
  }

  private boolean acceptsLossOfLiveState() {
    return now.isIn(UpgradeMode.STATELESS)
        && now.release()
            .map(before -> addsStateless(before.spec()) || isToBeLeftBehind(before))
            .orElseGet(now::needsNewPods);
  }

  Optional<Verdict> lossOfStoredState() {
    return leavesItsDirectory()
            && now.state() != JobState.FINISHED
            && !now.isIn(UpgradeMode.STATELESS)
        ? Optional.of(
            new Verdict(
                Reason.STATE_WOULD_BE_LOST,
                "The job's state is in %s, which is no longer its checkpoint directory. Put that back, or set spec.job.upgradeMode to stateless to start afresh."
                    .formatted(now.deployed().stateDirectory())))
        : Optional.empty();
  }

  boolean leavesItsDirectory() {
    String directory = now.isDeployed() ? now.deployed().stateDirectory() : null;
    return directory != null && !directory.equals(Specs.directory(now.spec()));
  }

  /** Why the spec's deployment does not go on from where the job was. */
  Optional<String> whyStateIsLeft() {
    if (startsAfresh()) {
      return Optional.of("spec.job.upgradeMode is stateless");
    }
    if (leavesItsDirectory()) {
      return Optional.of("its checkpoint directory has changed");
    }
    boolean hasRunWithoutDirectory =
        now.parallelism() > 0 && now.release().filter(before -> !before.isDurable()).isPresent();
    return hasRunWithoutDirectory
        ? Optional.of("it ran with no checkpoint directory")
        : Optional.empty();
  }
}
