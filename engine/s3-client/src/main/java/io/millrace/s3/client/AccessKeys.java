package io.millrace.s3.client;

import java.io.Serializable;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The credentials in a Flink job's settings. As in Flink, they win over the SDK's chain. */
public record AccessKeys(String id, String secret) implements Serializable {
  private static final String PREFIXES = "(s3|s3a|fs\\.s3a|presto\\.s3)\\.";
  private static final Pattern ID = Pattern.compile(PREFIXES + "access[.-]key");
  private static final Pattern SECRET = Pattern.compile(PREFIXES + "secret[.-]key");

  /** Empty unless both are there. */
  public static Optional<AccessKeys> in(Map<String, String> settings) {
    return find(ID, settings)
        .flatMap(id -> find(SECRET, settings).map(secret -> new AccessKeys(id, secret)));
  }

  public static boolean isSetting(String key) {
    return ID.matcher(key).matches() || SECRET.matcher(key).matches();
  }

  /** Of several spellings, the one that sorts last: Flink's own {@code s3.} before Hadoop's. */
  private static Optional<String> find(Pattern key, Map<String, String> settings) {
    return settings.entrySet().stream()
        .filter(setting -> key.matcher(setting.getKey()).matches() && !setting.getValue().isBlank())
        .max(Map.Entry.comparingByKey())
        .map(setting -> setting.getValue().strip());
  }

  public Map<String, String> asSettings() {
    return Map.of("s3.access-key", id, "s3.secret-key", secret);
  }

  @Override
  public String toString() {
    return "AccessKeys[hidden]";
  }
}
