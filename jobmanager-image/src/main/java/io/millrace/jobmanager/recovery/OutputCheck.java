package io.millrace.jobmanager.recovery;

import io.millrace.api.InvalidJobException;
import io.millrace.api.sink.SinkStart;
import io.millrace.core.jobgraph.ChainedOperator;
import io.millrace.core.jobgraph.JobGraph;
import io.millrace.core.jobgraph.JobVertex;
import io.millrace.core.spi.OutputGuard;
import io.millrace.jobmanager.snapshot.Snapshot;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Refuses a new run that would write again what its sinks have committed. It changes nothing. */
public final class OutputCheck {
  private static final Logger LOG = LoggerFactory.getLogger(OutputCheck.class);

  private OutputCheck() {}

  /**
   * It runs the job's code and waits for storage. It is not for a job that resumes from a
   * checkpoint of its own run.
   *
   * @param from null for the beginning
   */
  public static void check(JobGraph job, @Nullable Snapshot from, ClassLoader userCode) {
    for (JobVertex vertex : job.vertices()) {
      for (ChainedOperator operator : vertex.operators()) {
        for (SinkStart start : startsOf(job, operator, from)) {
          Optional<String> objection = ask(operator, start, userCode);
          if (objection.isPresent()) {
            throw new InvalidJobException(objection.get());
          }
        }
      }
    }
  }

  /** The job that took the snapshot may have gone on under another name. */
  private static List<SinkStart> startsOf(
      JobGraph job, ChainedOperator operator, @Nullable Snapshot from) {
    long id = from == null ? SinkStart.BEGINNING : from.metadata().id();
    return Stream.of(job.name(), from == null ? job.name() : from.metadata().jobName())
        .distinct()
        .map(name -> new SinkStart(name, operator.id().hex(), id, job.configuration()))
        .toList();
  }

  private static Optional<String> ask(
      ChainedOperator operator, SinkStart start, ClassLoader userCode) {
    try {
      return operator.factory().deserialize(userCode) instanceof OutputGuard guard
          ? guard.objectionTo(start, userCode)
          : Optional.empty();
    } catch (Exception e) {
      // Only TaskManagers need to reach the output, and they ask again.
      LOG.info(
          "The JobManager cannot look at the output of '{}': {}", operator.name(), e.getMessage());
      return Optional.empty();
    }
  }
}
