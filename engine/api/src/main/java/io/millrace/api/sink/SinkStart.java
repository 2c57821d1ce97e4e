package io.millrace.api.sink;

import java.util.Map;

/**
 * The point from which a new run of a job would write to a sink.
 *
 * @param snapshotId of the savepoint or checkpoint that it starts from, or {@link #BEGINNING}
 * @param configuration the job's settings
 */
public record SinkStart(
    String jobName, String operatorId, long snapshotId, Map<String, String> configuration) {
  /** Below the id of every snapshot. */
  public static final long BEGINNING = 0;

  public boolean isBeginning() {
    return snapshotId == BEGINNING;
  }
}
