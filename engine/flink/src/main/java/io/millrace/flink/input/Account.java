package io.millrace.flink.input;

import io.millrace.api.source.InputChangedException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.annotation.JsonSubTypes;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.annotation.JsonTypeInfo;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.jspecify.annotations.Nullable;

/**
 * What a source has read from, which Flink's own state does not say. Snapshots hold it as JSON, so
 * the names here must not change. It holds no secret.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Account.Fixed.class, name = "fixed"),
  @JsonSubTypes.Type(value = Account.Files.class, name = "files"),
  @JsonSubTypes.Type(value = Account.Topics.class, name = "topics"),
  @JsonSubTypes.Type(value = Account.Stages.class, name = "stages")
})
sealed interface Account {
  ObjectMapper JSON = new ObjectMapper();

  /** Records that the program alone fixes, in words. */
  record Fixed(String description) implements Account {}

  /**
   * The files that a source has taken on.
   *
   * @param complete false if some are only assumed to be read, as after a savepoint of Flink's
   */
  record Files(boolean watched, boolean complete, List<KnownFile> files) implements Account {}

  /** The id of a Kafka cluster, and those of its topics by their names. */
  record Topics(String cluster, Map<String, String> ids) implements Account {}

  /** Those of the sources in a {@code HybridSource}, by their places in it. */
  record Stages(Map<Integer, Account> accounts) implements Account {}

  static Account parse(String json) throws IOException {
    return JSON.readValue(json, Account.class);
  }

  default String toJson() throws IOException {
    return JSON.writeValueAsString(this);
  }

  /** It is null if there is none, and a difference if another kind of source has stored it. */
  static <T extends Account> @Nullable T as(Class<T> kind, @Nullable Account stored) {
    if (stored != null && !kind.isInstance(stored)) {
      throw new InputChangedException("Its position was stored by another kind of source.");
    }
    return kind.cast(stored);
  }
}
