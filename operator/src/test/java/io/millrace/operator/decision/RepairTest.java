package io.millrace.operator.decision;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.millrace.core.job.JobStatus;
import io.millrace.crds.JobState;
import io.millrace.operator.Fixtures;
import io.millrace.operator.resources.Role;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A job gets going again when its resources were edited, or when its spec is corrected. */
class RepairTest {
  private static final String SPEC = "job: {entryClass: A}, " + World.DURABLE;
  private static final String VOLUME =
      ", podTemplate: {spec: {volumes: [{name: more, hostPath: {path: /more}}],"
          + " containers: [{name: flink-main-container, volumeMounts: [{name: more, mountPath: /more}]}]}}";

  private final World world = World.running(SPEC);

  @ParameterizedTest
  @CsvSource({"JOB_MANAGER, 0", "JOB_MANAGER, 2", "TASK_MANAGER, 0", "TASK_MANAGER, 3"})
  void aDeploymentThatWasScaledIsScaledBack(Role role, int replicas) {
    Deployment deployment = (Deployment) world.resource("Deployment/orders-" + role.component());
    deployment.getSpec().setReplicas(replicas);
    world.fill(deployment);

    world.settle().assertIs(JobState.RUNNING, Reason.RUNNING);
    assertThat(world.pods(role)).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Service/orders-jobmanager",
        "NetworkPolicy/orders-millrace",
        "PodDisruptionBudget/orders-millrace"
      })
  void whatIsEditedOrDeletedIsMadeAgainWithoutARestart(String title) {
    String made = Fixtures.YAML.asJson(world.resource(title));
    if (world.resource(title) instanceof Service service) {
      service.getSpec().getSelector().put("team", "a");
    } else {
      world.resource(title).getMetadata().setGeneration(2L);
    }
    assertThat(Fixtures.YAML.asJson(world.settle().resource(title))).isEqualTo(made);

    world.resources.remove(world.resource(title));
    assertThat(Fixtures.YAML.asJson(world.settle().resource(title))).isEqualTo(made);
    assertThat(world.status().restarts()).isZero();
  }

  @Test
  void anEditedPodTemplateIsUndoneOnlyIfItsPodsDoNotRun() {
    HasMetadata edited = world.resource("Deployment/orders-taskmanager");
    edited.getMetadata().getAnnotations().put("deployment.kubernetes.io/revision", "2");
    world.jobManager().status = JobStatus.RESTARTING;
    assertThat(world.settle().resources).contains(edited);

    world
        .pods(Role.TASK_MANAGER)
        .get(0)
        .setStatus(
            Fixtures.YAML.unmarshal(
                "---\n{phase: Pending, containerStatuses: [{name: flink-main-container, state: {waiting: {reason: ErrImagePull}}}]}",
                PodStatus.class));
    assertThat(world.settle().resources).doesNotContain(edited);
    assertThat(world.pods(Role.TASK_MANAGER)).hasSize(1);
  }

  private static String saving(String job, String directory) {
    return "job: {upgradeMode: savepoint, entryClass: %s}, checkpointing: {directory: 's3://bucket/state', savepointDirectory: %s}"
        .formatted(job, directory);
  }

  @ParameterizedTest
  @CsvSource({
    "B, 's3://open', 's3://open'",
    "B, null,",
    "B, /more,",
    "'A, state: suspended', 's3://open', 's3://open'"
  })
  void aCorrectedSavepointDirectoryUnblocksAStopAtOnce(String job, String corrected, String used) {
    World stuck = World.running(saving("A", FakeJobManager.LOCKED));
    FakeJobManager old = stuck.jobManager();
    stuck
        .apply(saving(job, FakeJobManager.LOCKED))
        .assertIs(JobState.RUNNING, Reason.SAVEPOINT_FAILED);

    stuck.apply(saving(job, corrected) + VOLUME);
    assertThat(old.halt).isNotNull();
    assertThat(old.directories).containsExactly(FakeJobManager.LOCKED, used);
  }

  @Test
  void aJobThatKeepsRestartingGetsItsCorrectionEvenInTheSavepointMode() {
    world.jobManager().status = JobStatus.RESTARTING;
    world.apply(saving("B", "null")).assertIs(JobState.RESTARTING, Reason.SAVEPOINT_FAILED);

    world.pass(Duration.ofSeconds(61)).assertIs(JobState.RUNNING, Reason.RUNNING);
    assertThat(world.takeover().afresh()).isFalse();
  }

  @Test
  void aNewVersionThatKeepsFailingIsRolledBackBeforeItsTimeIsUp() {
    world.apply(SPEC.replace("A", "Crashing")).jobManager().restarts = 9;
    world.settle().assertIs(JobState.RESTARTING, Reason.RESTARTING);

    world.jobManager().restarts++;
    world.settle().assertIs(JobState.RUNNING, Reason.ROLLED_BACK);
  }
}
