package io.millrace.jobmanager.jobmaster;

import io.millrace.core.job.Failure;
import io.millrace.core.jobgraph.JobGraph;
import io.millrace.jobmanager.jobmaster.RestartPolicy.Decision;
import io.millrace.jobmanager.jobmaster.RestartPolicy.History;
import io.millrace.jobmanager.jobmaster.RestartPolicy.Incident;
import io.millrace.jobmanager.jobmaster.RestartPolicy.Restart;
import java.time.Duration;
import java.util.Optional;
import java.util.SplittableRandom;

/** Puts one job's failures to its {@link RestartPolicy}, and keeps their history. */
public final class RestartBackoff {
  private final RestartPolicy policy;
  private final SplittableRandom jitter;
  private History history = History.EMPTY;

  private RestartBackoff(JobGraph job, RestartPolicy policy) {
    this.policy = policy;
    jitter = new SplittableRandom(job.id().hex().hashCode());
  }

  public static RestartBackoff of(JobGraph job) {
    return new RestartBackoff(job, RestartPolicy.of(job.configuration()));
  }

  /** For a job that someone waits to see accepted, and which so must not try for ever. */
  public static RestartBackoff ofSubmission(JobGraph job) {
    return new RestartBackoff(
        job, RestartPolicy.of(job.configuration()).limited(job.configuration()));
  }

  /** For a job that has not run yet: the pause before the next try, or nothing to give up. */
  public Optional<Duration> onFailure(Failure failure, long now) {
    return decide(failure, now, 0, false) instanceof Restart restart
        ? Optional.of(restart.pause())
        : Optional.empty();
  }

  /** See {@link Incident}. */
  Decision decide(Failure failure, long now, long checkpoint, boolean concurrent) {
    Decision decision =
        policy.decide(
            history, new Incident(failure, now, checkpoint, concurrent, jitter.nextDouble(-1, 1)));
    if (decision instanceof Restart restart) {
      history = restart.history();
    }
    return decision;
  }

  /** Whether the default limit will soon end a job that keeps failing in this way. */
  boolean givesUpSoon(Failure failure) {
    return policy.limit() == RestartPolicy.Limit.DEFAULT && failure.blame() == Failure.Blame.JOB;
  }
}
