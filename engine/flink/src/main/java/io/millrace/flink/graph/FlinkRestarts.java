package io.millrace.flink.graph;

import static io.millrace.flink.graph.JobConfiguration.put;
import static org.apache.flink.configuration.RestartStrategyOptions.RESTART_STRATEGY;

import io.millrace.api.InvalidJobException;
import io.millrace.core.job.RestartSettings;
import io.millrace.core.job.Setting;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;

/** Gives the engine a Flink job's restart settings. */
final class FlinkRestarts {
  private static final Duration NEVER = Duration.ofDays(36_500);

  private FlinkRestarts() {}

  static void translate(Configuration given, Map<String, String> settings) {
    // As in Flink: without checkpoints, a restart would repeat what the sinks have written.
    String type =
        given
            .getOptional(RESTART_STRATEGY)
            .orElse(
                CheckpointingOptions.isCheckpointingEnabled(given) ? "exponential-delay" : "none");
    switch (type.toLowerCase(Locale.ROOT).replace("-", "")) {
      case "none", "off", "disable" -> put(RestartSettings.ATTEMPTS, 0, settings);
      case "fixeddelay" ->
          restartEvenly(
              given.get(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS),
              given.get(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY),
              NEVER,
              settings);
      case "failurerate" ->
          restartEvenly(
              given.get(
                  RestartStrategyOptions.RESTART_STRATEGY_FAILURE_RATE_MAX_FAILURES_PER_INTERVAL),
              given.get(RestartStrategyOptions.RESTART_STRATEGY_FAILURE_RATE_DELAY),
              given.get(RestartStrategyOptions.RESTART_STRATEGY_FAILURE_RATE_FAILURE_RATE_INTERVAL),
              settings);
      case "exponentialdelay" -> {
        copy(
            given,
            RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_INITIAL_BACKOFF,
            RestartSettings.INITIAL_BACKOFF,
            settings);
        copy(
            given,
            RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_MAX_BACKOFF,
            RestartSettings.MAX_BACKOFF,
            settings);
        copy(
            given,
            RestartStrategyOptions.RESTART_STRATEGY_EXPONENTIAL_DELAY_RESET_BACKOFF_THRESHOLD,
            RestartSettings.RESET_AFTER,
            settings);
      }
      default ->
          throw new InvalidJobException(
              "There is no restart strategy '%s'. Set restart-strategy.type to none, fixed-delay, failure-rate or exponential-delay."
                  .formatted(type));
    }
  }

  private static void restartEvenly(
      int attempts, Duration delay, Duration resetAfter, Map<String, String> settings) {
    put(RestartSettings.ATTEMPTS, attempts, settings);
    put(RestartSettings.INITIAL_BACKOFF, delay, settings);
    put(RestartSettings.MAX_BACKOFF, delay, settings);
    put(RestartSettings.RESET_AFTER, resetAfter, settings);
  }

  private static void copy(
      Configuration given,
      ConfigOption<?> option,
      Setting<?> setting,
      Map<String, String> settings) {
    given.getOptional(option).ifPresent(value -> put(setting, value, settings));
  }
}
