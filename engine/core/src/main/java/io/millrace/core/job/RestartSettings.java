package io.millrace.core.job;

import java.time.Duration;
import java.util.List;

/** The settings that say whether a failed job restarts, and when. The keys are Flink's. */
public final class RestartSettings {
  private static final String RESTART = "restart-strategy.exponential-delay.";

  /** How often the job restarts, with no healthy period between, before it fails for good. */
  public static final Setting<Integer> ATTEMPTS =
      Setting.number(RESTART + "attempts-before-reset-backoff", 10, 0, Integer.MAX_VALUE);

  /** The first pause before a restart. Each further one is twice as long. */
  public static final Setting<Duration> INITIAL_BACKOFF =
      Setting.duration(RESTART + "initial-backoff", Duration.ofMillis(100));

  public static final Setting<Duration> MAX_BACKOFF =
      Setting.duration(RESTART + "max-backoff", Duration.ofSeconds(5));

  /** After running this long without a failure, attempts and backoff start afresh. */
  public static final Setting<Duration> RESET_AFTER =
      Setting.duration(RESTART + "reset-backoff-threshold", Duration.ofMinutes(10));

  static final List<Setting<?>> ALL = List.of(ATTEMPTS, INITIAL_BACKOFF, MAX_BACKOFF, RESET_AFTER);

  private RestartSettings() {}
}
