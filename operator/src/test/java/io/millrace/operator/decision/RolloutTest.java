package io.millrace.operator.decision;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.millrace.core.job.JobStatus;
import io.millrace.crds.JobState;
import io.millrace.crds.SavepointsStatus;
import io.millrace.operator.resources.Role;
import io.millrace.protocol.kubernetes.JobDefinition;
import io.millrace.protocol.kubernetes.JobDefinition.Rollback;
import io.millrace.protocol.kubernetes.ToOperator;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens when a job's spec changes. */
class RolloutTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(306);
  private static final String NO_IMAGE =
      "{phase: Pending, initContainerStatuses: [{name: taskmanager-image, image: bad, state: {waiting: {reason: ErrImagePull, message: denied}}}]}";
  private static final String SKIP = ", upgrade: {skipCheck: true}";

  private final World world = World.running(spec("A"));

  private static String spec(String job) {
    return "job: {entryClass: %s}, %s".formatted(job, World.DURABLE);
  }

  @Test
  void anUpgradeIsCheckedThenStoppedWithASavepointAndKeepsItsState() {
    world.events.clear();
    world.apply(spec("B")).assertIs(JobState.RUNNING, Reason.RUNNING);

    assertThat(world.events)
        .map(Verdict::reason)
        .containsSubsequence(
            Reason.CHECKING,
            Reason.UPGRADING,
            Reason.SAVEPOINT_TAKEN,
            Reason.DEPLOYING,
            Reason.RUNNING);
    assertThat(world.takeover().afresh()).isFalse();
    assertThat(world.jobManager().release.launch().taskManagers()).isEqualTo(1);
    assertThat(world.pods).hasSize(2);
    assertThat(world.status().lastGood()).isNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "A, upgradeMode: stateless",
        "A, allowNonRestoredState: true",
        "A, state: running",
        "A, parallelism: 1}, upgrade: {checkTimeout: 1s",
        "A}, jobManager: {}, taskManager: {slots: 1"
      })
  void aChangeThatNeedsNoRestartCausesNoneThenOrAfterAFailure(String job) {
    world.apply(spec(job)).assertIs(JobState.RUNNING, Reason.RUNNING);
    world.jobManager().status = JobStatus.FAILED;

    assertThat(world.settle().history()).containsExactly("A");
  }

  @Test
  void aSpecThatFailsItsCheckLeavesTheJobAloneUntilItIsCorrected() {
    world
        .apply(spec("Broken"))
        .pass(Duration.ofDays(1))
        .assertIs(JobState.RUNNING, Reason.CHECK_FAILED, "It is broken.");
    assertThat(world.condition("Available")).isEqualTo("True Running");
    assertThat(world.jobManager().requests).isEmpty();
    assertThat(world.pods).hasSize(2);
    assertThat(world.events).filteredOn(event -> event.reason() == Reason.CHECK_FAILED).hasSize(1);

    world.apply(spec("A")).assertIs(JobState.RUNNING, Reason.RUNNING);
    assertThat(world.apply(spec("Broken")).apply(spec("B")).history()).containsExactly("A", "B");
  }

  @Test
  void aCheckThatCannotStartSaysWhyHasADeadlineAndGivesWayToANewerSpec() {
    world.newPods = NO_IMAGE;
    world
        .apply(spec("B"))
        .assertIs(JobState.RUNNING, Reason.IMAGE_PULL_FAILED, "spec.taskManager.image", "denied");
    world.pass(TIMEOUT).assertIs(JobState.RUNNING, Reason.CHECK_FAILED, "skipCheck", "denied");

    world.apply(spec("C")).newPods = null;
    assertThat(world.apply(spec("D")).history()).containsExactly("A", "D");
    assertThat(world.pods).hasSize(2);
  }

  @Test
  void theJobRunsOnWhileTheCheckPodGoesButNotForLong() {
    world.refused =
        step -> step instanceof Step.Delete delete && delete.resources().get(0) instanceof Pod;
    assertThat(world.apply(spec("B")).jobManager().requests).isEmpty();

    assertThat(world.pass(Duration.ofSeconds(3)).history()).containsExactly("A", "B");
  }

  @Test
  void anInvalidSpecLeavesTheJobAloneAndKeepsItsFirstWords() {
    world.invalid = new Verdict(Reason.INVALID_SPEC, "a, b");
    world.apply(spec("B")).invalid = new Verdict(Reason.INVALID_SPEC, "b, a");

    world.settle().assertIs(JobState.RUNNING, Reason.INVALID_SPEC, "previous one stays", "a, b");
    assertThat(world.history()).containsExactly("A");
  }

  @Test
  void theCorrectionOfAJobThatDoesNotRunTakesEffectAtOnce() {
    World failed = World.running(spec("Broken"));
    failed.assertIs(JobState.FAILED, Reason.FAILED);

    failed.apply(spec("Broken, upgradeMode: stateless"));
    assertThat(failed.takeover().afresh()).isTrue();
    failed.apply(spec("A")).assertIs(JobState.RUNNING, Reason.RUNNING);
    assertThat(failed.events).map(Verdict::reason).doesNotContain(Reason.CHECKING);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9})
  void theNewestSpecWinsAndTheJobIsStoppedOnceWhenItChangesInAnyRound(int rounds) {
    world.edit(spec("B"));
    for (int i = 0; i < rounds && world.history().size() == 1; i++) {
      world.round();
    }
    world.apply(spec("C")).assertIs(JobState.RUNNING, Reason.RUNNING);

    assertThat(world.history()).endsWith("C");
    assertThat(world.jobManagers.get(0).requests).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9})
  void anOperatorThatDiesInAnyRoundGoesOn(int round) {
    world.dieIn(round);
    world.apply(spec("B")).assertIs(JobState.RUNNING, Reason.RUNNING);

    assertThat(world.history()).containsExactly("A", "B");
    assertThat(world.jobManagers.get(0).requests).hasSize(1);
    assertThat(world.takeover().afresh()).isFalse();
  }

  @Test
  void aJobThatStopsForASpecThatIsSinceRefusedStartsAgainAsItWas() {
    FakeJobManager old = world.jobManager();
    old.saving = FakeJobManager.Saving.HANGS;
    world.apply(spec("B")).apply(spec("Broken"));
    old.halt(ToOperator.Halt.STOPPED);

    world.settle().assertIs(JobState.RUNNING, Reason.CHECK_FAILED);
    assertThat(world.history()).containsExactly("A", "A");
  }

  @ParameterizedTest
  @EnumSource(names = {"FAILS", "HANGS"})
  void withoutASavepointTheUpgradeFallsBackOnTheCheckpoint(FakeJobManager.Saving saving) {
    world.jobManager().saving = saving;

    assertThat(world.apply(spec("B")).pass(TIMEOUT).history()).containsExactly("A", "B");
  }

  @ParameterizedTest
  @EnumSource(names = {"FAILS", "HANGS"})
  void theSavepointModeKeepsRunningInsteadAndTriesAgain(FakeJobManager.Saving saving) {
    world.jobManager().saving = saving;
    world
        .apply(spec("B, upgradeMode: savepoint"))
        .pass(TIMEOUT)
        .assertIs(JobState.RUNNING, Reason.SAVEPOINT_FAILED, "upgradeMode");

    world.jobManager().saving = FakeJobManager.Saving.WORKS;
    assertThat(world.pass(Duration.ofSeconds(30)).history()).containsExactly("A");
    assertThat(world.pass(Duration.ofSeconds(31)).history()).containsExactly("A", "B");
  }

  @Test
  void anUnhealthyJobAndTheLastStateModeAreNotAskedForASavepoint() {
    world.jobManager().status = JobStatus.RESTARTING;
    world.apply(spec("B")).apply(spec("C, upgradeMode: last-state"));

    assertThat(world.history()).containsExactly("A", "B", "C");
    assertThat(world.jobManagers).allMatch(each -> each.requests.isEmpty());
  }

  @Test
  void aVersionThatDoesNotBecomeHealthyIsRolledBackUntilTheSpecChanges() {
    long good = world.status().deployed().number();
    world
        .apply(spec("Crashing"))
        .pass(Duration.ofMinutes(4))
        .assertIs(JobState.RESTARTING, Reason.RESTARTING);
    world
        .pass(Duration.ofMinutes(2))
        .pass(Duration.ofDays(1))
        .assertIs(JobState.RUNNING, Reason.ROLLED_BACK, "It is RESTARTING.");

    assertThat(world.takeover())
        .isEqualTo(new JobDefinition.Takeover(null, false, good, Rollback.WHOLE, true));
    world.apply(spec("A")).assertIs(JobState.RUNNING, Reason.RUNNING);
    assertThat(world.history()).containsExactly("A", "Crashing", "A");
  }

  @Test
  void aRollbackSkipsVersionsThatNeverProvedThemselvesAndKeepsTheScale() {
    world.apply(spec("A, parallelism: 3")).apply(spec("Crashing")).apply(spec("Broken") + SKIP);

    assertThat(world.history()).containsExactly("A", "Crashing", "Broken", "A");
    assertThat(world.jobManager().parallelism).isEqualTo(3);
  }

  @Test
  void anEditDuringARollbackGetsTheGoodStateAndIsRolledBackInItsTurn() {
    long good = world.status().deployed().number();
    world.apply(spec("Crashing, upgradeMode: stateless")).silence = new Contact.None();
    world.pass(TIMEOUT).pass(Duration.ofDays(1));
    assertThat(world.history()).containsExactly("A", "Crashing", "A");

    assertThat(world.apply(spec("C")).apply(spec("D")).takeover())
        .isEqualTo(new JobDefinition.Takeover(null, false, good, Rollback.STATE, true));
    assertThat(world.apply(spec("E, upgradeMode: stateless")).takeover())
        .isEqualTo(new JobDefinition.Takeover(null, true, good, Rollback.NONE));
    world.pass(TIMEOUT).silence = null;
    world.settle().assertIs(JobState.RUNNING, Reason.ROLLED_BACK);
    assertThat(world.history()).endsWith("E", "A");
    assertThat(world.status().lastGood()).isNull();
  }

  @Test
  void aVersionThatHasCompletedACheckpointIsNeverRolledBack() {
    world.apply(spec("B")).jobManager().status = JobStatus.FAILED;

    world.pass(Duration.ofDays(1)).assertIs(JobState.FAILED, Reason.FAILED);
  }

  @Test
  void aRollbackThatTheLogRefusesGoesForwardAgainForGood() {
    world
        .apply(spec("Crashing, upgradeMode: stateless"))
        .pass(TIMEOUT)
        .jobManager()
        .halt(ToOperator.Halt.ROLLBACK_REFUSED);

    assertThat(world.settle().pass(Duration.ofDays(1)).history())
        .containsExactly("A", "Crashing", "A", "Crashing");
    assertThat(world.takeover().afresh()).isFalse();
  }

  @Test
  void stateIsNotLeftBehindInAnotherDirectoryUnlessThatIsAskedFor() {
    world
        .apply(spec("A").replace("/state", "/other"))
        .assertIs(JobState.RUNNING, Reason.STATE_WOULD_BE_LOST, "s3://bucket/state");
    world
        .apply("job: {entryClass: A, state: suspended}")
        .apply("job: {entryClass: A}")
        .assertIs(JobState.SUSPENDED, Reason.STATE_WOULD_BE_LOST);

    world
        .apply("job: {entryClass: A, upgradeMode: stateless}")
        .assertIs(JobState.RUNNING, Reason.RUNNING);
  }

  @ParameterizedTest
  @ValueSource(strings = {"B", "A, parallelism: 2", "A, state: suspended"})
  void withoutCheckpointsAJobWithStateChangesOnlyUnderStateless(String job) {
    World fragile = World.running("job: {entryClass: A}");
    assertThat(fragile.condition("Durable")).isEqualTo("False NoCheckpointDirectory");

    fragile
        .apply("job: {entryClass: %s}".formatted(job))
        .assertIs(JobState.RUNNING, Reason.STATE_WOULD_BE_LOST, "stateless");
    assertThat(
            fragile
                .apply("job: {upgradeMode: stateless, entryClass: %s}".formatted(job))
                .condition("Accepted"))
        .startsWith("True");
  }

  @ParameterizedTest
  @ValueSource(strings = {"B", "A, parallelism: 2", "A, state: suspended"})
  void aLostLinkDoesNotLetThroughAChangeThatWouldDropState(String job) {
    World fragile = new World("job: {entryClass: A}");
    fragile.newPods =
        "{phase: Running, podIP: 10.0.0.1, conditions: [{type: Ready, status: 'True'}]}";
    List<Pod> first = List.copyOf(fragile.settle().pods);
    fragile.apply("job: {entryClass: %s}".formatted(job) + SKIP).silence = new Contact.None();
    fragile.settle().assertIs(JobState.RESTARTING, Reason.STATE_WOULD_BE_LOST);

    fragile.silence = null;
    fragile.settle().assertIs(JobState.RUNNING, Reason.STATE_WOULD_BE_LOST);
    assertThat(fragile.pods).isEqualTo(first);
  }

  @Test
  void withoutCheckpointsAJobWithNoStateIsUpgradedOnceItsOldPodsAreGoneOrLost() {
    World simple = World.running("job: {entryClass: A}");
    simple.jobManager().stateful = false;
    upgradeWhileAPodLingers(simple, "job: {entryClass: B}");

    simple
        .settle()
        .assertIs(JobState.UPGRADING, Reason.DEPLOYING, "kubectl describe pod -n shop lost");
    assertThat(simple.pass(Duration.ofSeconds(41)).history()).containsExactly("A", "B");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/state", "/other"})
  void onlyOldPodsThatTheNewLogFencesAreNotWaitedFor(String directory) {
    upgradeWhileAPodLingers(world, spec("B, upgradeMode: stateless").replace("/state", directory));

    assertThat(world.settle().history()).hasSize(directory.equals("/state") ? 2 : 1);
    assertThat(world.pass(Duration.ofSeconds(41)).history()).containsExactly("A", "B");
  }

  @Test
  void aJobThatGetsItsFirstCheckpointDirectoryWaitsForItsOldPods() {
    World simple = World.running("job: {entryClass: A}");
    upgradeWhileAPodLingers(simple, spec("B, upgradeMode: stateless"));

    assertThat(simple.settle().history()).containsExactly("A");
  }

  private static void upgradeWhileAPodLingers(World world, String spec) {
    world.pods.add(
        world
            .pods(Role.TASK_MANAGER)
            .get(0)
            .edit()
            .editMetadata()
            .withName("lost")
            .withDeletionTimestamp(world.now.plusSeconds(30).toString())
            .endMetadata()
            .build());
    world.edit(spec + SKIP);
  }

  @Test
  void aSuspendedJobHasNoPodsAndResumesWithItsStateEvenUnderStateless() {
    world
        .apply(spec("A, upgradeMode: stateless, state: suspended"))
        .assertIs(JobState.SUSPENDED, Reason.SUSPENDED);
    assertThat(world.pods).isEmpty();
    assertThat(world.status().savepoints().recent()).hasSize(1);
    assertThat(Pace.nextLook(world.job, world.status())).isEmpty();

    world.apply(spec("A, upgradeMode: stateless")).assertIs(JobState.RUNNING, Reason.RUNNING);
    assertThat(world.takeover().afresh()).isFalse();
  }

  @Test
  void underStatelessARescaleKeepsTheStateOfAJobThatHasFailedOrIsResuming() {
    world.apply(spec("B, upgradeMode: stateless")).jobManager().status = JobStatus.FAILED;
    world.settle().apply(spec("B, upgradeMode: stateless, parallelism: 2"));
    assertThat(world.takeover().afresh()).isFalse();

    world.apply(spec("B, upgradeMode: stateless, state: suspended")).silence = new Contact.None();
    world
        .apply(spec("B, upgradeMode: stateless"))
        .apply(spec("B, upgradeMode: stateless, parallelism: 3"));
    assertThat(world.jobManager().parallelism).isEqualTo(3);
    assertThat(world.takeover().afresh()).isFalse();
  }

  @Test
  void aRescaleDoesNotCancelAFreshStartThatIsUnderWay() {
    world.silence = new Contact.None();
    world
        .apply(spec("B, upgradeMode: stateless"))
        .apply(spec("B, upgradeMode: stateless, parallelism: 2"));

    assertThat(world.history()).containsExactly("A", "B", "B");
    assertThat(world.takeover().afresh()).isTrue();
  }

  @Test
  void aJobThatIsSuspendedFromTheStartMakesNothing() {
    World idle = World.running(spec("A, state: suspended"));

    idle.assertIs(JobState.SUSPENDED, Reason.SUSPENDED);
    assertThat(idle.resources).isEmpty();
    assertThat(idle.statusWrites).isEqualTo(1);
  }

  @ParameterizedTest
  @EnumSource
  void aDeletionWaitsForTheJobToCommitButNotForLong(FakeJobManager.Saving saving) {
    world.apply(spec("A, upgradeMode: savepoint")).jobManager().saving = saving;
    assertThat(Planner.needsFinalizer(world.job, world.observe())).isTrue();
    world.job.getMetadata().setDeletionTimestamp(world.now.toString());
    world.settle().pass(Duration.ofSeconds(26));

    assertThat(world.jobManager().requests).hasSize(1);
    assertThat(Planner.needsFinalizer(world.job, world.observe())).isFalse();
  }

  @Test
  void aRescaleKeepsTheJobManagerAndRemovesOnlyEmptyPods() {
    List<Pod> first = List.copyOf(world.pods);
    world.newPods =
        "{phase: Pending, conditions: [{type: PodScheduled, reason: Unschedulable, message: Insufficient cpu}]}";
    world
        .apply(spec("A, parallelism: 3"))
        .assertIs(
            JobState.RUNNING, Reason.UNSCHEDULABLE, "runs on at parallelism 1", "Insufficient cpu");
    world.apply(spec("A")).newPods = null;

    assertThat(world.apply(spec("A, parallelism: 4")).status().parallelism()).isEqualTo(4);
    assertThat(world.apply(spec("A")).pods).isEqualTo(first);
  }

  @Test
  void aRescaleThatTheJobOrTheCapRefusesSaysWhy() {
    world.jobManager().rescaleRefusal = "It is above the max parallelism.";
    world
        .apply(spec("A, parallelism: 200"))
        .assertIs(JobState.RUNNING, Reason.RESCALE_REFUSED, "max parallelism");

    world.cap = new TaskManagerCap(2);
    world
        .apply(spec("A, parallelism: 3"))
        .assertIs(JobState.RUNNING, Reason.TOO_MANY_TASK_MANAGERS);
    assertThat(world.pods).hasSize(2);
  }

  @Test
  void eachChangeOfTheNonceTakesOneSavepoint() {
    World nonced = World.running(spec("A, savepointTriggerNonce: 1"));
    assertThat(nonced.jobManager().requests).isEmpty();

    for (int nonce : new int[] {2, 1, 2}) {
      nonced.apply(spec("A, savepointTriggerNonce: " + nonce)).pass(Duration.ofSeconds(1));
    }
    assertThat(nonced.status().savepoints().recent())
        .map(SavepointsStatus.Attempt::path)
        .containsExactly("saved-2", "saved-1", "saved-0");
    assertThat(nonced.history()).hasSize(1);
  }

  @Test
  void aScheduledSavepointThatFailsWaitsForTheNextInterval() {
    world.jobManager().saving = FakeJobManager.Saving.FAILS;
    world.apply(spec("A").replace("'}", "', savepointInterval: 1h}"));
    for (int step = 0; step < 7; step++) {
      world.pass(Duration.ofMinutes(30));
    }

    assertThat(world.status().savepoints().recent())
        .map(SavepointsStatus.Attempt::error)
        .hasSize(3)
        .containsOnly("The disk is full.");
    world.assertIs(JobState.RUNNING, Reason.RUNNING);
  }
}
