package io.millrace.client.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Runs the production JobManager and TaskManagers on a simulated clock, network and storage, under
 * seeded {@link Fault}s. To repeat one seed, give {@code -Dmillrace.seed=N}, which also shows the
 * log.
 */
class ExactlyOnceSimulationTest {
  @Test
  void nothingIsLostOrRepeated() {
    Long only = Long.getLong("millrace.seed");
    if (only != null) {
      simulate(only);
      return;
    }
    assertThat(simulate(0, 300))
        .contains(
            "state restored",
            "finished task restored",
            "rescaled",
            "split taken back",
            "checkpoint aborted",
            "checkpoint of a former leader",
            "commit repeated",
            "transaction expired",
            "failure in a commit",
            "savepoint",
            "stopped",
            "CHANGED_INPUT refused",
            "UNCLAIMED_STATE refused",
            "MISSING_SAVEPOINT refused",
            "CANCELED");
  }

  @Test
  @Tag("full")
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void nothingIsLostOrRepeatedOnManySeeds() {
    assertThat(simulate(300, 10_300))
        .contains("FAILED", "savepoint failed", "failure in an enumerator");
  }

  @Test
  void aSeedRepeatsItself() {
    for (int seed = 0; seed < 10; seed++) {
      Run first = simulate(seed);
      Run second = simulate(seed);
      assertThat(second.world.output()).isEqualTo(first.world.output());
      assertThat(second.random.nextLong()).isEqualTo(first.random.nextLong());
    }
  }

  /** Returns the situations that came up. */
  private static Set<String> simulate(int from, int to) {
    Set<String> seen = new TreeSet<>();
    List<AssertionError> failures = new ArrayList<>();
    PrintStream log = System.err;
    System.setErr(new PrintStream(OutputStream.nullOutputStream()));
    try {
      for (int seed = from; seed < to; seed++) {
        try {
          seen.addAll(simulate(seed).world.seen);
        } catch (AssertionError e) {
          failures.add(e);
        }
      }
    } finally {
      System.setErr(log);
    }
    if (!failures.isEmpty()) {
      List<String> first = failures.stream().limit(10).map(Throwable::getMessage).toList();
      throw new AssertionError(
          "%d of %d seeds failed:%n%s"
              .formatted(failures.size(), to - from, String.join("\n", first)),
          failures.get(0));
    }
    return seen;
  }

  private static Run simulate(long seed) {
    try (Run run = new Run(seed)) {
      run.toTheEnd();
      return run;
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("Seed " + seed + ": " + e, e);
    }
  }
}
