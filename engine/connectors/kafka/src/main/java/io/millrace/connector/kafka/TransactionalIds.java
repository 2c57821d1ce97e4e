package io.millrace.connector.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.api.functions.RuntimeContext;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names a writer's producers {@code PREFIX-SINK-RUN-EPOCH-ATTEMPT-SUBTASK-NUMBER}. No two writers
 * share a name, so none can fence a transaction that a checkpoint still needs.
 */
final class TransactionalIds {
  private static final int DIGITS = 12;

  private final RuntimeContext context;
  private final String sink;
  private final String run;
  private final Pattern ofThisSink;
  private final long createdAt = System.currentTimeMillis();
  private long count;

  /** Without checkpoints nothing keeps two jobs of one name apart, so each is on its own. */
  TransactionalIds(String prefix, String topic, RuntimeContext context) {
    this.context = context;
    String job =
        context
            .getCheckpoints()
            .map(RuntimeContext.Checkpoints::location)
            .orElse(context.getJobId());
    sink = prefix + "-" + digest(job + "\n" + context.getOperatorId() + "\n" + topic);
    run = digest(context.getRunId());
    ofThisSink =
        Pattern.compile(
            Pattern.quote(sink) + "-(\\p{XDigit}+)-(\\d{1,18})-(\\d{1,9})-(\\d{1,9})-\\d+");
  }

  String next() {
    return ofThisAttempt() + count++;
  }

  boolean isOfThisAttempt(String id) {
    return id.startsWith(ofThisAttempt());
  }

  private String ofThisAttempt() {
    return sink
        + "-"
        + run
        + "-"
        + context.getEpoch()
        + "-"
        + context.getAttemptNumber()
        + "-"
        + context.getIndexOfThisSubtask()
        + "-";
  }

  /** Whether it is this subtask's to clean up, whatever the parallelism was then. */
  boolean isInherited(String id) {
    Matcher parts = ofThisSink.matcher(id);
    if (!parts.matches()
        || Integer.parseInt(parts.group(4)) % context.getNumberOfParallelSubtasks()
            != context.getIndexOfThisSubtask()) {
      return false;
    }
    long epoch = Long.parseLong(parts.group(2));
    return !parts.group(1).equals(run)
        || epoch < context.getEpoch()
        || (epoch == context.getEpoch()
            && Integer.parseInt(parts.group(3)) < context.getAttemptNumber());
  }

  /**
   * Whether an earlier writer left it, and not a later one that has replaced this. Epochs start
   * again when the checkpoint directory is wiped, so between runs only the clock can tell.
   */
  boolean isOrphan(Transaction open) {
    return isInherited(open.id())
        && (open.id().startsWith(sink + "-" + run) || open.startedAt() < createdAt);
  }

  private static String digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8))
        .toString()
        .replace("-", "")
        .substring(0, DIGITS);
  }
}
