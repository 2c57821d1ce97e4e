package io.millrace.e2e;

import static io.millrace.e2e.Namespace.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Whatever happens to its pods, a job's committed output is exact. */
class RecoveryIT {
  private static final long SEED = Long.getLong("millrace.seed", 5);
  private static final String THREE_PODS = "taskManager: {slots: 1}, ";

  @RegisterExtension final Namespace namespace = new Namespace();
  private final Ledger ledger = new Ledger(namespace, "ledger");

  @BeforeEach
  void prepare() {
    Ledger.prepare(namespace);
  }

  @Test
  void onASharedVolumeWithPodsDeletedAtRandom() {
    ledger.apply(THREE_PODS).awaitOutput();
    deleteAtRandom(2);
    ledger.finishExactly();
  }

  @Test
  @Tag("full")
  void onS3WithPodsDeletedAtRandomAndTheJarGone() {
    S3Pod s3 = new S3Pod(namespace);
    ledger.apply(
        THREE_PODS
            + "job: {jarURI: '%s'}, checkpointing: {directory: 's3://millrace/state'}, %s"
                .formatted(s3.putExamples(), S3Pod.SETTINGS));
    assertThat(ledger.awaitOutput().path("message").asText())
        .contains("s3://millrace/state/" + namespace.name() + "_ledger");

    s3.deleteExamples();
    deleteAtRandom(6);
    s3.putExamples();
    ledger.finishExactly();
  }

  /** One of each role, and then any, at any moment of the recovery. */
  private void deleteAtRandom(int deletions) {
    Random random = new Random(SEED);
    for (int i = 0; i < deletions; i++) {
      List<String> pods =
          i == 0 ? ledger.taskManagers() : i == 1 ? List.of(ledger.jobManager()) : ledger.pods();
      namespace.kubectl("delete", pods.get(random.nextInt(pods.size())), "--grace-period=1");
      if (i < 2 || random.nextBoolean()) {
        ledger.awaitMoreLines();
      }
    }
    assertThat(ledger.awaitOutput().path("message").asText()).contains("Resumed from checkpoint");
  }

  @Test
  @Tag("full")
  void aTaskManagerThatHangsIsReplacedAndEvictionsGoThrough() {
    ledger.apply(THREE_PODS).awaitOutput();
    String hung = ledger.taskManagers().get(0);
    ledger.signal(hung, "STOP");
    eventually()
        .untilAsserted(
            () ->
                assertThat(namespace.events("ledger"))
                    .anyMatch(event -> event.startsWith("TaskManagerHung")));
    assertThat(ledger.taskManagers()).doesNotContain(hung);
    ledger.awaitOutput();

    assertThat(namespace.get("pdb/ledger-millrace").at("/status/expectedPods").asInt())
        .isEqualTo(3);
    for (String pod : ledger.pods()) {
      String name = pod.substring("pod/".length());
      namespace
          .attempt(
              "{\"apiVersion\": \"policy/v1\", \"kind\": \"Eviction\", \"metadata\": {\"name\": \"%s\"}}"
                  .formatted(name),
              "create",
              "--raw",
              "/api/v1/namespaces/%s/pods/%s/eviction".formatted(namespace.name(), name),
              "-f",
              "-")
          .succeeded();
    }
    ledger.await("JobManagerAway");
    ledger.awaitOutput();
    ledger.finishExactly();
  }

  @Test
  @Tag("full")
  void anEndlessJobOutlastsAFaultAndSaysWhyAndANewVersionThatKeepsFailingIsRolledBack() {
    namespace.shareJobsJar();
    String job = "job: {entryClass: 'io.millrace.e2e.jobs.Programs$NeedsAFile', args: [/data/%s]}";
    Ledger.shell(namespace, "touch /data/up");
    ledger.apply(
        job.formatted("up").replace("{", "{jarURI: 'local:///jobs/jobs.jar', ")
            + ", flinkConfiguration: {restart-strategy.exponential-delay.max-backoff: 200ms}, "
            + Namespace.WITH_JOBS_JAR);
    ledger.awaitStatus(status -> status.has("lastCheckpoint"));

    Ledger.shell(namespace, "rm /data/up");
    ledger.awaitStatus(
        status ->
            status.path("restarts").asInt() > 12
                && status.path("state").asText().equals("Restarting")
                && status.path("message").asText().contains("/data/up is down"));
    Ledger.shell(namespace, "touch /data/up");
    ledger.await("Running");

    assertThat(ledger.patch(job.formatted("never")).await("RolledBack").path("message").asText())
        .contains("/data/never is down");
    assertThat(
            ledger
                .awaitStatus(status -> status.path("state").asText().equals("Running"))
                .path("message")
                .asText())
        .contains("is back");
  }

  @Test
  @Tag("full")
  void lostPodsDoNotCountAgainstAPersonsLimit() {
    ledger
        .apply(
            THREE_PODS
                + "flinkConfiguration: {restart-strategy.type: fixed-delay, restart-strategy.fixed-delay.attempts: '1'}")
        .awaitOutput();
    for (int lost = 1; lost <= 3; lost++) {
      int restarts = lost;
      namespace.kubectl("delete", ledger.taskManagers().get(0), "--grace-period=1");
      ledger.awaitStatus(status -> status.path("restarts").asInt() >= restarts);
      ledger.awaitOutput();
    }
    ledger.finishExactly();
  }

  /** No kubelet stands behind this Node, so Kubernetes soon finds it lost, and its pod stays. */
  @Test
  @Tag("full")
  void aJobManagerOnALostNodeIsReplacedAndHoldsUpNoUpgrade() {
    String node = namespace.name();
    ledger
        .apply(
            """
            jobManager: {podTemplate: {spec: {tolerations: [{key: %1$s, operator: Exists}], affinity: {nodeAffinity: {
              preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, preference: {matchExpressions: [{key: %1$s, operator: Exists}]}}]}}}}}
            """
                .formatted(node)
                .replace('\n', ' '))
        .awaitOutput();
    namespace.apply(
        """
        apiVersion: v1
        kind: Node
        metadata: {name: %1$s, labels: {%1$s: lost, kubernetes.io/hostname: %2$s}}
        spec: {taints: [{key: %1$s, effect: NoSchedule}]}
        status: {capacity: {cpu: 64, memory: 64Gi, pods: 1}, conditions: [{type: Ready, status: "True"}]}
        """
            .formatted(node, ledger.node()));
    try {
      eventually().until(() -> namespace.get("node", node).at("/spec/taints").size() == 1);
      namespace.kubectl("delete", ledger.jobManager());
      String lost = ledger.jobManager();
      eventually().until(() -> namespace.get(lost).at("/spec/nodeName").asText(), node::equals);

      ledger.awaitOutput();
      ledger.finishExactly();
      assertThat(namespace.get(lost).at("/metadata/deletionTimestamp").asText()).isNotEmpty();
    } finally {
      namespace.kubectl("delete", "node", node);
    }
  }

  @Test
  @Tag("full")
  void twoJobsShareADirectoryAndOneWithADeadJobManagerIsDeletedAndAppliedAgain() {
    Ledger other = new Ledger(namespace, "other").apply("");
    ledger.apply("").awaitOutput();
    other.awaitOutput();
    assertThat(Ledger.shell(namespace, "ls /data/state").lines())
        .containsExactly(namespace.name() + "_ledger", namespace.name() + "_other");

    ledger.signal(ledger.jobManager(), "STOP");
    namespace.kubectl("delete", "flinkjob", "ledger", "--timeout=60s");
    assertThat(ledger.apply("").awaitOutput().path("message").asText())
        .contains("Resumed from checkpoint");
    other.finishExactly();
    ledger.finishExactly();

    namespace.kubectl("delete", "flinkjob", "other");
    long lines = other.lines();
    other.apply(
        "job: {args: %s}"
            .formatted(
                namespace
                    .get("flinkjob", "ledger")
                    .at("/spec/job/args")
                    .toString()
                    .replace("/ledger", "/other")));
    assertThat(other.await("Finished").path("message").asText()).contains("already finished");
    assertThat(other.lines()).isEqualTo(lines);
  }
}
