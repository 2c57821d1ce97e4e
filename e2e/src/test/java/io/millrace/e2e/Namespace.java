package io.millrace.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A fresh namespace for each test, which enforces the restricted Pod Security level. */
final class Namespace implements BeforeEachCallback, AfterEachCallback {
  /** Spec fields that put the test programs at /jobs/jobs.jar, after {@link #shareJobsJar}. */
  static final String WITH_JOBS_JAR =
      "jobManager: {podTemplate: {spec: {volumes: [{name: jobs, configMap: {name: jobs}}],"
          + " containers: [{name: flink-main-container, volumeMounts: [{name: jobs, mountPath: /jobs}]}]}}}";

  /**
   * A container's field for a JVM that lives for seconds, since starting those is most of a test.
   */
  static final String QUICK_START =
      "env: [{name: JAVA_TOOL_OPTIONS, value: '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote'}]";

  private static final String ENFORCE = "pod-security.kubernetes.io/enforce";
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private final String name = "millrace-test-" + UUID.randomUUID().toString().substring(0, 8);
  private Cluster cluster;
  private Runnable cleanUp = () -> {};

  @Override
  public void beforeEach(ExtensionContext context) {
    Cluster found = Cluster.get();
    String unused = found.operatorNamespace();
    cluster = found;
    apply(
        "apiVersion: v1\nkind: Namespace\nmetadata: {name: %s, labels: {%s: restricted}}"
            .formatted(name, ENFORCE));
    kubectl("wait", "--for=create", "serviceaccount/default");
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (cluster == null) {
      return;
    }
    if (context.getExecutionException().isPresent()) {
      System.err.println(attempt("", "get", "flinkjobs,pods,events", "-o", "wide").out());
      System.err.println(
          attempt(
                  "",
                  "logs",
                  "--selector",
                  "app.kubernetes.io/name=millrace",
                  "--prefix",
                  "--tail=40",
                  "--ignore-errors")
              .out());
    }
    kubectl("delete", "flinkjobs", "--all");
    cleanUp.run();
    kubectl("delete", "namespace", name, "--wait=false");
  }

  static ConditionFactory eventually() {
    return await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofSeconds(1))
        .atMost(PATIENCE);
  }

  void afterItsJobs(Runnable action) {
    cleanUp = action;
  }

  String name() {
    return name;
  }

  void enforce(String level) {
    kubectl("label", "namespace", name, "--overwrite", ENFORCE + "=" + level);
  }

  Command attempt(String input, String... arguments) {
    return cluster.kubectl(
        input, Stream.concat(Stream.of("--namespace", name), Stream.of(arguments)).toList());
  }

  String kubectl(String... arguments) {
    return attempt("", arguments).succeeded();
  }

  void apply(String yaml) {
    attempt(yaml, "apply", "-f", "-").succeeded();
  }

  /** A FlinkJob's document, from its spec's fields in YAML's flow style. */
  static String flinkJob(String name, String spec) {
    return "---\napiVersion: millrace.io/v1alpha1\nkind: FlinkJob\nmetadata: {name: '%s'}\nspec: {%s}\n"
        .formatted(name, spec);
  }

  void shareJobsJar() {
    kubectl(
        "create",
        "configmap",
        "jobs",
        "--from-file=jobs.jar=" + System.getProperty("millrace.jobsJar"));
  }

  JsonNode get(String... what) {
    try {
      return JSON.readTree(
          kubectl(
              Stream.concat(Stream.of("get", "-o", "json"), Stream.of(what))
                  .toArray(String[]::new)));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  JsonNode status(String job) {
    return get("flinkjob", job).path("status");
  }

  /**
   * Waits until the status answers the latest spec with this state. Gives up if the job ends
   * otherwise.
   */
  JsonNode awaitState(String job, String state) {
    JsonNode status =
        awaitStatus(
            job,
            seen -> List.of(state, "Failed", "Finished").contains(seen.path("state").asText()));
    assertThat(status.path("state").asText()).as("the state in %s", status).isEqualTo(state);
    return status;
  }

  /** Waits until the status answers the latest spec, with this reason for Ready. */
  JsonNode awaitReason(String job, String reason) {
    return awaitStatus(job, seen -> seen.at("/conditions/0/reason").asText().equals(reason));
  }

  /** Waits for such a status of the latest spec. It watches, so it misses none that is brief. */
  JsonNode awaitStatus(String job, Predicate<JsonNode> wanted) {
    List<String> watch =
        cluster.kubectlLine(
            List.of("--namespace", name, "get", "flinkjob", job, "--watch", "-o", "json"));
    JsonNode status = MissingNode.getInstance();
    try {
      Process kubectl = new ProcessBuilder(watch).redirectError(Redirect.INHERIT).start();
      CompletableFuture.delayedExecutor(PATIENCE.toSeconds(), TimeUnit.SECONDS, Runnable::run)
          .execute(kubectl.toHandle()::destroy);
      try (MappingIterator<JsonNode> versions =
          JSON.readerFor(JsonNode.class).readValues(kubectl.getInputStream())) {
        while (versions.hasNextValue()) {
          JsonNode seen = versions.nextValue();
          status = seen.path("status");
          if (status.path("observedGeneration").equals(seen.at("/metadata/generation"))
              && wanted.test(status)) {
            return status;
          }
        }
      } finally {
        kubectl.destroy();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    throw new AssertionError("Waited in vain for %s. Its last status: %s".formatted(job, status));
  }

  /** Merges fields, in YAML's flow style, into a job's spec. */
  void patch(String job, String fields) {
    kubectl("patch", "flinkjob", job, "--type=merge", "--patch", "spec: {" + fields + "}");
  }

  /** Those that are not being deleted. */
  List<String> pods(String job, String component) {
    return get("pods", "--selector", selector(job, component))
        .path("items")
        .valueStream()
        .filter(pod -> pod.at("/metadata/deletionTimestamp").isMissingNode())
        .map(pod -> "pod/" + pod.at("/metadata/name").asText())
        .toList();
  }

  String jobManagerLog(String job) {
    return kubectl("logs", "--tail=-1", "--selector", selector(job, "jobmanager"));
  }

  /** The job's events in order, each as "Reason: message". */
  List<String> events(String job) {
    return get(
            "events", "--field-selector", "involvedObject.kind=FlinkJob,involvedObject.name=" + job)
        .path("items")
        .valueStream()
        .map(event -> event.path("reason").asText() + ": " + event.path("message").asText())
        .toList();
  }

  /** The messages of the job's Warning events with this reason. */
  List<String> warnings(String job, String reason) {
    return get(
            "events",
            "--field-selector",
            "type=Warning,reason=%s,involvedObject.name=%s".formatted(reason, job))
        .findValuesAsText("message");
  }

  private static String selector(String job, String component) {
    return "app.kubernetes.io/instance=%s,app.kubernetes.io/component=%s".formatted(job, component);
  }
}
