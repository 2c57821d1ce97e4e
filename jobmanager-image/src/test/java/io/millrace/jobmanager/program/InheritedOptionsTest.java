package io.millrace.jobmanager.program;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class InheritedOptionsTest {
  @Test
  void aChildKeepsPropertiesButNotItsParentsCollectorHeapOrAgents() {
    Map<String, String> environment =
        new HashMap<>(
            Map.of(
                "JAVA_TOOL_OPTIONS",
                "-XX:+UseG1GC -Xms1g -Dstore='a -X b' -Dcom.sun.management.jmxremote.port=1",
                "JDK_JAVA_OPTIONS",
                "\"-javaagent:my agent.jar\" --add-opens java.base/java.util=ALL-UNNAMED",
                "_JAVA_OPTIONS",
                "-XX:StartFlightRecording=filename=a.jfr -agentlib:jdwp=server=y",
                "OTHER",
                "-Xmx1g"));

    InheritedOptions.dropThoseForParent(environment);

    assertThat(environment)
        .isEqualTo(
            Map.of(
                "JAVA_TOOL_OPTIONS", "-Dstore='a -X b'",
                "JDK_JAVA_OPTIONS", "--add-opens java.base/java.util=ALL-UNNAMED",
                "OTHER", "-Xmx1g"));
  }
}
