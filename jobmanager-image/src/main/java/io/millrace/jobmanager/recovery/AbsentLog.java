package io.millrace.jobmanager.recovery;

import io.millrace.core.jobgraph.JobGraph;
import io.millrace.core.joblog.JobLog;
import io.millrace.core.storage.MissingFileException;
import io.millrace.core.storage.Storage;
import java.io.IOException;

/** Keeps a job that an earlier JobManager ran from starting empty while its volume is away. */
public final class AbsentLog {
  private AbsentLog() {}

  /** Throws a {@link MissingFileException} if the stored job has had a log, and none is there. */
  public static void check(Durability durability, JobGraph stored) throws IOException {
    String location = durability.directoryOf(stored).orElse(null);
    if (location == null) {
      return;
    }
    try (Storage storage = durability.opener().open(location, stored.configuration())) {
      JobStore jobs = durability.jobs();
      boolean hasRun = jobs == null || jobs.hasStarted(stored.id());
      if (hasRun
          && JobLog.read(storage).isEmpty()
          && new JobSeries(storage).startOf(stored.id()).isEmpty()) {
        throw new MissingFileException(
            "The job has run with checkpoints in %s, and nothing is there. Bring that storage back, or cancel the job."
                .formatted(storage.location()));
      }
    }
  }
}
