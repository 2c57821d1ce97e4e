package io.millrace.operator.resources;

import static java.util.stream.Collectors.joining;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The options of a main container's JVM. From the weakest, they are the operator's sizes, Flink's
 * {@code env.java.opts} settings, and the person's own {@code JDK_JAVA_OPTIONS}.
 */
final class JvmOptions {
  static final String FILE = "jvm.options";

  private static final String VARIABLE = "JDK_JAVA_OPTIONS";
  private static final String OWN_VARIABLE = "MILLRACE_JDK_JAVA_OPTIONS";
  private static final List<String> VARIABLES = List.of(VARIABLE, "JAVA_TOOL_OPTIONS");
  private static final Pattern KEY =
      Pattern.compile("env\\.java\\.(opts|(default-)?opts\\.(all|jobmanager|taskmanager))");
  private static final Pattern OPTION = Pattern.compile("(?:\"[^\"]*+\"|'[^']*+'|\\S)++");
  private static final Pattern QUOTED = Pattern.compile("\"([^\"]*+)\"|'([^']*+)'");

  private final List<String> configured;

  JvmOptions(Release release, Role role) {
    Map<String, String> settings =
        release.takesJvmOptions() ? release.spec().flinkConfiguration() : Map.of();
    configured =
        Stream.of(
                settings.get("env.java.default-opts.all"),
                settings.getOrDefault("env.java.opts.all", settings.get("env.java.opts")),
                settings.get("env.java.default-opts." + role.component()),
                settings.get("env.java.opts." + role.component()))
            .filter(Objects::nonNull)
            .map(value -> value.strip().replaceFirst("^\"([^\"]*)\"$", "$1"))
            .flatMap(value -> OPTION.matcher(value).results())
            .map(option -> QUOTED.matcher(option.group()).replaceAll("$1$2"))
            .toList();
  }

  /** Whether the setting is for the JVM, and so not for the job. */
  static boolean reads(String key) {
    return KEY.matcher(key).matches();
  }

  boolean needFile() {
    return !configured.isEmpty();
  }

  /** Settings may hold passwords, and the JVM logs its variables but not its argument files. */
  String file() {
    return configured.stream()
        .map(option -> '"' + option.replace("\\", "\\\\").replace("\"", "\\\"") + "\"\n")
        .collect(joining());
  }

  /** The {@link #file} must be in that directory. */
  void giveTo(Container main, JvmSizes sizes, String directory) {
    String visible =
        Stream.concat(
                configured.stream(),
                main.getEnv().stream()
                    .filter(variable -> VARIABLES.contains(String.valueOf(variable.getName())))
                    .map(variable -> Objects.toString(variable.getValue(), "")))
            .collect(joining(" "));
    List<String> options = new ArrayList<>(sizes.optionsBeside(visible));
    if (needFile()) {
      options.add("@" + directory + "/" + FILE);
    }
    // Theirs may come from a ConfigMap, so it is renamed and Kubernetes puts its value in.
    EnvVar theirs =
        main.getEnv().stream().filter(it -> VARIABLE.equals(it.getName())).findAny().orElse(null);
    if (theirs != null) {
      theirs.setName(OWN_VARIABLE);
      options.add("$(" + OWN_VARIABLE + ")");
      if (theirs.getValueFrom() != null) {
        // A reference to an optional key that is missing would stay as it is written.
        main.getEnv().add(0, new EnvVar(OWN_VARIABLE, "", null));
      }
    }
    main.getEnv().add(new EnvVar(VARIABLE, String.join(" ", options), null));
  }
}
