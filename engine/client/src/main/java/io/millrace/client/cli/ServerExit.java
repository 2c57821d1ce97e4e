package io.millrace.client.cli;

import io.millrace.protocol.link.DaemonThreads;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Sees to it that a JobManager or TaskManager that is told to stop does, however broken it is. */
final class ServerExit {
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private ServerExit() {}

  /** Has an exit run {@code close}. The deadline also holds for the shutdown hooks of jobs. */
  @SuppressWarnings("FutureReturnValueIgnored") // The process ends either way.
  static void closeWith(Terminal terminal, Runnable close) {
    terminal.onExit(
        () -> {
          Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("exit-deadline"))
              .schedule(() -> halt(terminal), PATIENCE.toSeconds(), TimeUnit.SECONDS);
          close.run();
        });
  }

  private static void halt(Terminal terminal) {
    terminal.say("It has not stopped within %d s, and is ended.".formatted(PATIENCE.toSeconds()));
    Runtime.getRuntime().halt(1);
  }
}
