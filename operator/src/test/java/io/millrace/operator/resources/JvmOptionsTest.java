package io.millrace.operator.resources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Volume;
import io.millrace.crds.FlinkJob;
import io.millrace.operator.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Starts a real JVM with what a TaskManager's pod would give it. */
class JvmOptionsTest {
  @TempDir private Path directory;

  @ParameterizedTest
  @CsvSource({
    "JAVA_TOOL_OPTIONS, -XX:+UseParallelGC, 768",
    "JAVA_TOOL_OPTIONS, -Xmx320m, 320",
    "JAVA_TOOL_OPTIONS, -Xms800m, 800",
    "JAVA_TOOL_OPTIONS, -XX:MaxRAM=1g -XX:MaxRAMPercentage=50, 512",
    "JDK_JAVA_OPTIONS, -Xmx320m, 320",
    "env.java.opts, -Xmx320m, 320",
    "env.java.opts.taskmanager, -Xmx320m, 320",
    "env.java.opts.jobmanager, -Xmx320m, 768"
  })
  void aPersonsHeapSizeWinsWhereverItIsSet(String place, String options, long heapMiB)
      throws Exception {
    String spec =
        place.startsWith("env")
            ? "flinkConfiguration: {%s: '%s'}".formatted(place, options)
            : "podTemplate: {spec: {containers: [{name: flink-main-container, env: [{name: %s, value: '%s'}]}]}}"
                .formatted(place, options);

    assertThat(run(spec)).contains("-XX:MaxHeapSize=%d ".formatted(heapMiB << 20));
  }

  @Test
  void settingsArriveAsTypedAndShowInNoPodDefinitionOrLog() throws Exception {
    String spec =
        """
        flinkConfiguration: {env.java.opts.all: '-Dword="hunter2 #$(HOME)" -Dpath=a\\b -Dwho=all',
          env.java.opts.taskmanager: '"-Dwho=tm -Dmore=1"'}""";

    assertThat(run(spec))
        .contains("word = hunter2 #$(HOME)\n", "path = a\\b\n", "who = tm\n")
        .containsOnlyOnce("hunter2");
    FlinkJob job = job(spec);
    assertThat(Fixtures.YAML.asJson(new JobResources(job, Fixtures.release(job, 7)).all()))
        .doesNotContain("hunter2");
    assertThat(new String(secret(job, "7.job"), UTF_8)).doesNotContain("env.java");
  }

  /** The first JobManager image names a collector, and so does not start with a second. */
  @Test
  void aRollbackOrARepairGivesAnEarlierOperatorsPodsNoOptionsThatTheyNeverHad() throws IOException {
    FlinkJob job = job("flinkConfiguration: {env.java.opts.all: '-XX:+UseG1GC'}");
    Secret secret = JobSecret.of(job, List.of(Fixtures.release(job, 7)));
    assertThat(resources(job, JobSecret.releasesIn(secret).get(7L))).contains(JvmOptions.FILE);

    ObjectMapper json = new ObjectMapper();
    ObjectNode stored = (ObjectNode) json.readTree(secret(job, "7.release"));
    stored.retain("launch", "spec", "installation", "token");
    secret
        .getData()
        .put("7.release", Base64.getEncoder().encodeToString(json.writeValueAsBytes(stored)));
    Release earlier = JobSecret.releasesIn(secret).get(7L).serving(job.getSpec()).afterItsStart();

    assertThat(resources(job, earlier)).doesNotContain(JvmOptions.FILE);
    assertThat(resources(job, earlier.launchedAs(Fixtures.release(job, 9).launch(), "other")))
        .doesNotContain(JvmOptions.FILE);
  }

  private static String resources(FlinkJob job, Release release) {
    return Fixtures.YAML.asJson(new JobResources(job, release).all());
  }

  private static FlinkJob job(String spec) {
    return Fixtures.job("orders", "job: {entryClass: Orders}, " + spec);
  }

  private static byte[] secret(FlinkJob job, String key) {
    return Base64.getDecoder()
        .decode(JobSecret.of(job, List.of(Fixtures.release(job, 7))).getData().get(key));
  }

  private String run(String spec) throws IOException, InterruptedException {
    FlinkJob job = job(spec);
    PodSpec pod = new PodTemplates(job, Fixtures.release(job, 7)).of(Role.TASK_MANAGER).getSpec();
    for (Volume volume : pod.getVolumes()) {
      if (volume.getSecret() != null) {
        KeyToPath item = volume.getSecret().getItems().get(0);
        Files.write(directory.resolve(item.getPath()), secret(job, item.getKey()));
      }
    }
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:+PrintCommandLineFlags",
            "-XshowSettings:properties",
            "-version");
    Map<String, String> environment = builder.environment();
    environment.clear();
    for (EnvVar variable : pod.getContainers().get(0).getEnv()) {
      if (variable.getValue() != null) {
        String value = variable.getValue().replace("/etc/millrace", directory.toString());
        for (Map.Entry<String, String> earlier : environment.entrySet()) {
          value = value.replace("$(" + earlier.getKey() + ")", earlier.getValue());
        }
        environment.put(variable.getName(), value);
      }
    }
    Process java = builder.redirectErrorStream(true).start();
    String output = new String(java.getInputStream().readAllBytes(), UTF_8);
    assertThat(java.waitFor()).as(output).isZero();
    return output;
  }
}
