package io.millrace.operator.decision;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.core.job.Digests;
import io.millrace.core.job.Durations;
import io.millrace.crds.CheckpointingSpec;
import io.millrace.crds.FlinkJob;
import io.millrace.crds.FlinkJobSpec;
import io.millrace.crds.JobSpec;
import io.millrace.crds.Revision;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a spec: what tells it from another, and the defaults of its times. */
final class Specs {
  private static final ObjectMapper CANONICAL =
      JsonMapper.builder().enable(JsonNodeFeature.WRITE_PROPERTIES_SORTED).build();
  private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(5);

  /** Someone who deletes a job waits for it. */
  private static final Duration DELETION_TIMEOUT = Duration.ofSeconds(20);

  private Specs() {}

  /** Must stay the same in every version, or upgrading the operator would redeploy every job. */
  static Revision revision(FlinkJobSpec spec) {
    ObjectNode tree = CANONICAL.valueToTree(spec);
    ObjectNode job = tree.withObjectProperty("job");
    ObjectNode checkpointing = tree.withObjectProperty("checkpointing");
    job.remove(List.of("parallelism", "state", "savepointTriggerNonce"));
    checkpointing.remove("savepointInterval");
    // A default means the same whether or not it is written out.
    tree.withObjectProperty("jobManager");
    tree.withObjectProperty("taskManager")
        .put("slots", spec.taskManagerOrDefault().slotsOrDefault());
    String start = digest(tree);

    job.remove(List.of("initialSavepointPath", "allowNonRestoredState", "upgradeMode"));
    checkpointing.remove("savepointDirectory");
    tree.remove("upgrade");
    return new Revision(digest(tree), start, requireNonNullElse(spec.job().parallelism(), 1));
  }

  private static String digest(ObjectNode tree) {
    try {
      return HexFormat.of()
          .formatHex(Digests.sha256().digest(CANONICAL.writeValueAsBytes(tree)), 0, 16);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException("A spec comes from JSON, so it can be written as JSON", e);
    }
  }

  /** Whether the later spec names another program or directory, or asks for a restart. */
  static boolean startsAnotherProgram(FlinkJobSpec before, FlinkJobSpec after) {
    JobSpec was = before.job();
    JobSpec is = after.job();
    return !Objects.equals(was.jarURI(), is.jarURI())
        || !Objects.equals(was.entryClass(), is.entryClass())
        || !was.args().equals(is.args())
        || !Objects.equals(directory(before), directory(after))
        || (after.restartNonce() != null && !after.restartNonce().equals(before.restartNonce()));
  }

  /** An image may bring a jar, and a program may read its settings. */
  static boolean mayHoldAnotherProgram(FlinkJobSpec before, FlinkJobSpec after) {
    return !images(before).equals(images(after))
        || !before.flinkConfiguration().equals(after.flinkConfiguration());
  }

  private static Set<String> images(FlinkJobSpec spec) {
    return Set.copyOf(CANONICAL.valueToTree(spec).findValuesAsText("image"));
  }

  static @Nullable String directory(FlinkJobSpec spec) {
    return withoutLastSlash(spec.checkpointDirectory());
  }

  static @Nullable String initialSavepoint(FlinkJobSpec spec) {
    return withoutLastSlash(spec.job().initialSavepointPath());
  }

  private static @Nullable String withoutLastSlash(@Nullable String location) {
    return location == null ? null : location.strip().replaceFirst("(?<=.)/+$", "");
  }

  static Duration checkTimeout(FlinkJob job) {
    return timeout(job.getSpec().upgradeOrDefault().checkTimeout());
  }

  static Duration stopTimeout(FlinkJob job) {
    return job.isMarkedForDeletion()
        ? DELETION_TIMEOUT
        : timeout(job.getSpec().upgradeOrDefault().savepointTimeout());
  }

  static Duration rollbackTimeout(FlinkJob job) {
    return timeout(job.getSpec().upgradeOrDefault().rollbackTimeout());
  }

  static Optional<Duration> savepointInterval(FlinkJobSpec spec) {
    return Optional.ofNullable(spec.checkpointing())
        .map(CheckpointingSpec::savepointInterval)
        .map(Durations::parse);
  }

  private static Duration timeout(@Nullable String text) {
    return text == null ? DEFAULT_TIMEOUT : Durations.parse(text);
  }
}
