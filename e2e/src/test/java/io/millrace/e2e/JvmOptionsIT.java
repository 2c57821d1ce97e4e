package io.millrace.e2e;

import static io.millrace.e2e.Namespace.flinkJob;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** People's usual JVM options work in the images, with their class-data archives. */
@Tag("full")
class JvmOptionsIT {
  private static final String JOB = "job: {entryClass: io.millrace.examples.Streaming}, ";

  @RegisterExtension final Namespace namespace = new Namespace();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      JAVA_TOOL_OPTIONS | -XX:+UseG1GC -Xms416m -XX:StartFlightRecording=filename=/tmp/a.jfr | -XX:+UseG1GC
      JDK_JAVA_OPTIONS  | -XX:+UseZGC -agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:5005 | -XX:+UseZGC
      env.java.opts.all | -XX:+UseParallelGC -Xmx256m -XX:StartFlightRecording | -XX:MaxHeapSize=268435456
      """)
  void inBothRolesAndTheChecksPod(String place, String usual, String effect) {
    String options = usual + " -XX:+PrintCommandLineFlags";
    namespace.apply(
        flinkJob(
            "tuned",
            JOB
                + (place.startsWith("env")
                    ? "flinkConfiguration: {%s: '%s'}".formatted(place, options)
                    : "podTemplate: {spec: {containers: [{name: flink-main-container, env: [{name: %s, value: '%s'}]}]}}"
                        .formatted(place, options))));
    namespace.awaitReason("tuned", "Running");
    namespace.patch("tuned", "job: {upgradeMode: stateless}, restartNonce: 1");

    assertThat(namespace.awaitReason("tuned", "Running").path("restarts").asInt()).isZero();
    for (String role : new String[] {"jobmanager", "taskmanager"}) {
      assertThat(namespace.kubectl("logs", namespace.pods("tuned", role).get(0)).lines())
          .anyMatch(line -> line.contains("-XX:InitialHeapSize") && line.contains(effect));
    }
  }
}
