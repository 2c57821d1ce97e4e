package io.millrace.jobmanager.program;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * The JVM options that a child process finds in its environment. They were chosen for its parent: a
 * collector or a heap size would clash with the child's, and an agent with the parent's port or
 * file. Properties, such as those of a trust store, are as good for the child.
 */
final class InheritedOptions {
  private static final List<String> VARIABLES =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");
  private static final Pattern OPTION = Pattern.compile("(?:\"[^\"]*+\"|'[^']*+'|\\S)++");
  private static final Pattern FOR_PARENT =
      Pattern.compile("[\"']?(-X|-agent|-javaagent|-verbose|-Dcom\\.sun\\.management\\.|@)");

  private InheritedOptions() {}

  static void dropThoseForParent(Map<String, String> environment) {
    for (String variable : VARIABLES) {
      environment.computeIfPresent(
          variable,
          (name, options) -> {
            String kept =
                OPTION
                    .matcher(options)
                    .results()
                    .map(MatchResult::group)
                    .filter(option -> !FOR_PARENT.matcher(option).lookingAt())
                    .collect(joining(" "));
            return kept.isEmpty() ? null : kept;
          });
    }
  }
}
