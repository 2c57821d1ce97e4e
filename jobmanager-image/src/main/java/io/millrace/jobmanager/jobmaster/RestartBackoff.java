package io.millrace.jobmanager.jobmaster;

import io.millrace.core.job.Failure;
import io.millrace.core.job.RestartSettings;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Decides whether a failed job restarts, and after what pause. */
public final class RestartBackoff {
  private final int maxAttempts;
  private final Duration initial;
  private final Duration max;
  private final Duration resetAfter;
  private int attempts;
  private Duration pause;

  /** Empty while nothing runs: waiting for slots is no proof of health. */
  private OptionalLong runningSince = OptionalLong.empty();

  public RestartBackoff(Map<String, String> configuration) {
    maxAttempts = RestartSettings.ATTEMPTS.from(configuration);
    max = RestartSettings.MAX_BACKOFF.from(configuration);
    initial = capped(RestartSettings.INITIAL_BACKOFF.from(configuration));
    resetAfter = RestartSettings.RESET_AFTER.from(configuration);
    pause = initial;
  }

  void onRunning(long now) {
    runningSince = OptionalLong.of(now);
  }

  /** The pause before the restart, or nothing if the job is to fail. */
  public Optional<Duration> onFailure(Failure failure, long now) {
    if (runningSince.isPresent() && now - runningSince.getAsLong() >= resetAfter.toMillis()) {
      attempts = 0;
      pause = initial;
    }
    runningSince = OptionalLong.empty();
    if (!failure.recoverable() || attempts >= maxAttempts) {
      return Optional.empty();
    }
    attempts++;
    Duration next = pause;
    pause = capped(pause.multipliedBy(2));
    return Optional.of(next);
  }

  private Duration capped(Duration duration) {
    return duration.compareTo(max) > 0 ? max : duration;
  }
}
