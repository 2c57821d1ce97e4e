package io.millrace.e2e;

import static io.millrace.e2e.Namespace.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Editing the YAML is always safe. */
class UpgradeIT {
  private static final String TASK_MANAGERS_CRASH =
      "taskManager: {podTemplate: {spec: {containers: [{name: flink-main-container, env: [{name: JAVA_TOOL_OPTIONS, value: -XX:Nonsense}]}]}}}";

  @RegisterExtension final Namespace namespace = new Namespace();
  private final Ledger ledger = new Ledger(namespace, "ledger");

  @BeforeEach
  void prepare() {
    Ledger.prepare(namespace);
  }

  @Test
  void aJobIsRefusedABadSpecAndThenUpgradedRescaledAndSaved() {
    ledger.apply("").awaitOutput();
    List<String> first = ledger.pods();

    ledger.patch("imagePullPolicy: Never, taskManager: {image: 'localhost/none:1'}");
    assertThat(ledger.await("ImagePullFailed").path("message").asText())
        .contains("spec.taskManager.image", "runs on");
    ledger.patch("taskManager: {image: null}, job: {jarURI: 'local:///none.jar'}");
    assertThat(ledger.await("CheckFailed").path("message").asText()).contains("/none.jar");
    assertThat(ledger.pods()).isEqualTo(first);

    JsonNode upgraded = ledger.patch("job: {jarURI: null}").awaitOutput();
    assertThat(upgraded.path("message").asText()).contains("Resumed from checkpoint");
    assertThat(ledger.savepoints()).hasSize(1);
    List<String> second = ledger.pods();
    assertThat(second).doesNotContainAnyElementsOf(first);

    namespace.kubectl("scale", "flinkjob/ledger", "--replicas=3");
    assertThat(ledger.awaitOutput().path("parallelism").asInt()).isEqualTo(3);
    assertThat(ledger.pods()).hasSize(3).containsAll(second);
    namespace.kubectl("scale", "flinkjob/ledger", "--replicas=1");
    eventually().until(ledger::taskManagers, pods -> pods.size() == 1);
    assertThat(ledger.awaitOutput().path("restarts").asInt()).isZero();
    JsonNode scale = namespace.get("flinkjob/ledger", "--subresource=scale").path("status");
    assertThat(
            namespace.kubectl(
                "get", "pods", "--selector", scale.path("selector").asText(), "-o", "name"))
        .contains(ledger.taskManagers())
        .doesNotContain("jobmanager");

    ledger.patch("job: {savepointTriggerNonce: 1}");
    eventually().until(ledger::savepoints, paths -> paths.size() == 2);
    assertThat(ledger.jobManager()).isEqualTo(second.get(0));
    ledger.finishExactly();
  }

  @Test
  @Tag("full")
  void aJobIsSuspendedResumedDeletedAndCarriedOnByAnotherFromItsSavepoint() {
    ledger.apply("checkpointing: {savepointInterval: 5s}").awaitOutput();
    eventually().until(ledger::savepoints, paths -> paths.size() >= 2);
    namespace.kubectl("scale", "flinkjob/ledger", "--replicas=200");
    assertThat(ledger.await("RescaleRefused").path("message").asText()).contains("max parallelism");

    ledger
        .patch(
            "job: {state: suspended, parallelism: 2}, checkpointing: {savepointInterval: null, interval: 1h}")
        .await("Suspended");
    eventually()
        .until(
            () -> namespace.kubectl("get", "pods", "-o", "name").lines().toList(),
            List.of("pod/shell")::equals);
    long committed = ledger.lines();
    assertThat(ledger.patch("job: {state: running}").await("Running").path("message").asText())
        .contains("Resumed from checkpoint");
    eventually()
        .until(
            () ->
                Ledger.shell(namespace, "ls -A " + ledger.output())
                    .lines()
                    .anyMatch(file -> file.startsWith(".")));
    namespace.kubectl("delete", "flinkjob", "ledger", "--timeout=60s");
    assertThat(ledger.lines())
        .as("with no checkpoint, only the deletion commits")
        .isGreaterThan(committed);

    String savepoint =
        Ledger.shell(namespace, "ls -dt /data/state/*/savepoints/* | head -1").strip();
    ledger.apply(
        "checkpointing: {directory: /data/moved}, job: {initialSavepointPath: '%s'}"
            .formatted(savepoint));
    assertThat(ledger.awaitOutput().path("message").asText())
        .contains("Started from the savepoint");
    ledger.finishExactly();
  }

  @Test
  @Tag("full")
  void aVersionThatCannotReadTheStateIsRefusedUntilOneEditStartsAfresh() {
    ledger.apply("").awaitOutput();
    ledger.patch("job: {entryClass: io.millrace.examples.Streaming, args: null}");
    assertThat(ledger.await("CheckFailed").path("message").asText())
        .contains("state of the operator", "upgradeMode to stateless");
    ledger.awaitMoreLines();

    assertThat(
            ledger.patch("job: {upgradeMode: stateless}").await("Running").path("message").asText())
        .contains("Started from the beginning");
  }

  @Test
  @Tag("full")
  void aVersionThatNeverRunsIsRolledBackToItsStateEvenUnderStateless() {
    ledger.apply("").awaitOutput();
    ledger.patch(
        "job: {upgradeMode: stateless}, restartNonce: 1, flinkConfiguration: {file-sink.append: 'true'}, upgrade: {rollbackTimeout: 40s}, "
            + TASK_MANAGERS_CRASH);
    assertThat(ledger.await("RolledBack").path("message").asText()).contains("is back");
    ledger.awaitMoreLines();
    assertThat(namespace.jobManagerLog("ledger")).doesNotContain("fetches the jar from its jarURI");

    ledger
        .patch("job: {upgradeMode: null}, upgrade: null, taskManager: {podTemplate: null}")
        .awaitOutput();
    ledger.finishExactly();
  }

  @Test
  @Tag("full")
  void aSavepointThatFailsOrHangsHoldsNothingUpForGood() {
    Ledger.shell(namespace, "mkdir -m 555 /data/locked");
    ledger
        .apply(
            "job: {upgradeMode: savepoint}, checkpointing: {savepointDirectory: /data/locked}, upgrade: {skipCheck: true}")
        .awaitOutput();
    String first = ledger.jobManager();
    assertThat(ledger.patch("restartNonce: 1").await("SavepointFailed").path("message").asText())
        .contains("/data/locked");
    ledger.awaitMoreLines();
    assertThat(ledger.jobManager()).isEqualTo(first);
    ledger.patch("checkpointing: {savepointDirectory: /data/open}").awaitOutput();
    assertThat(ledger.savepoints()).singleElement().asString().contains("/data/open/");
    ledger.patch("job: {upgradeMode: null}");

    ledger.signal(ledger.taskManagers().get(0), "STOP");
    ledger.patch("restartNonce: 2, upgrade: {savepointTimeout: 2s}").awaitOutput();
    assertThat(ledger.status().at("/savepoints/recent/0/error").asText())
        .contains("more than 2000 ms");
    ledger.patch("upgrade: null").finishExactly();
  }

  @Test
  @Tag("full")
  void aStopThatFailsAfterItsSavepointRepeatsNothing() {
    ledger.apply("checkpointing: {interval: 1h}, upgrade: {skipCheck: true}").await("Running");
    eventually()
        .until(
            () ->
                Ledger.shell(namespace, "ls -A %s 2>/dev/null | wc -l".formatted(ledger.output()))
                    .strip(),
            "2"::equals);
    Ledger.shell(namespace, "chmod 555 " + ledger.output());
    JsonNode first = ledger.status().at("/deployed/number");

    ledger.patch("checkpointing: {interval: 500ms}");
    eventually().until(() -> !ledger.status().at("/deployed/number").equals(first));
    assertThat(Ledger.shell(namespace, "ls /data/state/*/savepoints/*")).contains("_metadata");
    assertThat(ledger.lines()).isZero();
    Ledger.shell(namespace, "chmod 755 " + ledger.output());
    assertThat(ledger.awaitOutput().path("message").asText()).contains("Resumed from checkpoint");
    ledger.finishExactly();
  }

  /** A frozen TaskManager holds the upgrade in the middle of its stop. */
  @Test
  @Tag("full")
  void inMidUpgradeTheSpecChangesAndTheJobManagerIsReplaced() {
    ledger.apply("upgrade: {skipCheck: true}").awaitOutput();
    String frozen = ledger.taskManagers().get(0);
    ledger.signal(frozen, "STOP");
    ledger.patch("restartNonce: 1").awaitPhase("Stopping");
    ledger.patch("restartNonce: 2, job: {parallelism: 1}").await("Upgrading");
    ledger.signal(frozen, "CONT");
    assertThat(ledger.awaitOutput().path("parallelism").asInt()).isEqualTo(1);
    assertThat(ledger.status().at("/savepoints/recent")).hasSize(1);
    assertThat(namespace.events("ledger"))
        .filteredOn(event -> event.contains("Deploying generation"))
        .hasSize(2);

    ledger.signal(ledger.taskManagers().get(0), "STOP");
    ledger.patch("restartNonce: 3").awaitPhase("Stopping");
    namespace.kubectl("delete", ledger.jobManager(), "--wait=false");
    String number = ledger.awaitOutput().at("/deployed/number").asText();
    eventually()
        .untilAsserted(
            () ->
                assertThat(namespace.get("pods").findValuesAsText("millrace.io/deployment"))
                    .containsExactly(number, number));
    ledger.finishExactly();
  }
}
