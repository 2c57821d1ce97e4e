package io.millrace.client.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.client.cli.Launch.Result;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code millrace run} is killed, and started again with the same command at any parallelism. */
class LocalKillIT {
  private static final int SLOW = 200;
  private static final int FAST = 10_000_000;

  @TempDir private Path directory;

  @Test
  void aKilledJobResumesAndAFinishedOneRunsAgainOnlyWhenToldTo() throws Exception {
    LedgerOutput ledger = new LedgerOutput(directory.resolve("out"), 100_000);
    String origin = "Started from the beginning";
    for (int parallelism : new int[] {2, 3, 1}) {
      try (Background run = start(ledger, SLOW, parallelism)) {
        run.awaitLog(origin);
        ledger.awaitCommits(parallelism);
      }
      origin = "Resumed from checkpoint";
    }
    assertThat(finish(ledger, 4).err()).hasLineCount(1).contains(origin);
    ledger.assertEachLineOnce();

    assertThat(finish(ledger, 2).err()).hasLineCount(1).contains("already finished", "--fresh");
    ledger.assertEachLineOnce();

    assertThat(finish(ledger, 2, "--fresh", "-Dfile-sink.append=true").err())
        .contains("Started from the beginning");
    assertThat(ledger.lines()).hasSize(2 * ledger.records());
  }

  @Test
  @Tag("full")
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void fiftyKillsAtRandomMoments() throws Exception {
    Random random = new Random(1);
    for (int job = 0; job < 5; job++) {
      LedgerOutput ledger = new LedgerOutput(directory.resolve("out" + job), 100_000);
      for (int kill = 0; kill < 10; kill++) {
        try (Background run = start(ledger, SLOW, 1 + random.nextInt(4))) {
          run.awaitLog("millrace: ");
          // Two in three get as far as a commit, on any machine. The others die as they start.
          if (random.nextInt(3) > 0) {
            ledger.awaitCommits(0);
          }
          assertThat(run.endsWithin(Duration.ofMillis(random.nextInt(400)))).isFalse();
        }
      }
      // At full speed the next commit may be the last, and this kill falls into it.
      Background last = start(ledger, FAST, 4);
      try {
        ledger.awaitCommits(0);
      } finally {
        last.close();
      }
      finish(ledger, 1 + random.nextInt(4));
      ledger.assertEachLineOnce();
    }
  }

  private Result finish(LedgerOutput ledger, int parallelism, String... flags) throws Exception {
    try (Background run = start(ledger, FAST, parallelism, flags)) {
      Result result = run.finish();
      assertThat(result.status()).as(result.err()).isZero();
      return result;
    }
  }

  private Background start(LedgerOutput ledger, int rate, int parallelism, String... flags)
      throws Exception {
    String[] options = {
      "--checkpoint-dir=" + ledger.directory() + "-state",
      "--checkpoint-interval=200ms",
      "-p=" + parallelism
    };
    return new Background(
        directory,
        ledger.command(rate, Stream.of(options, flags).flatMap(Stream::of).toArray(String[]::new)));
  }
}
