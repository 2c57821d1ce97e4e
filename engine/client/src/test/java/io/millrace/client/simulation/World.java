package io.millrace.client.simulation;

import io.millrace.jobmanager.testing.Simulation;
import io.millrace.protocol.task.TaskRestore;
import io.millrace.protocol.task.ToTaskManager;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/** What is outside the cluster: the store that the job commits to, and the judge of a run. */
final class World {
  /** A job's functions are serialized, and find their run here. */
  static World current;

  /** A quarter of it is longer than any message is delayed. */
  static final Duration TRANSACTION_LIFETIME = Duration.ofSeconds(4);

  final Random random;

  /** The situations that have come up, to show that the seeds reach them. */
  final Set<String> seen = new TreeSet<>();

  private final Simulation.Lane clock;
  private final LongSupplier lastLoggedCheckpoint;
  private final Set<Transaction> expired = new HashSet<>();
  private final Map<Transaction, List<Line>> prepared = new HashMap<>();
  private final Set<Transaction> committed = new HashSet<>();
  private final Map<Integer, Line> output = new LinkedHashMap<>();
  private final Set<List<Long>> triggeredTooLate = new HashSet<>();
  private final List<String> violations = new ArrayList<>();
  private long leader;
  private int failuresOwed;
  private int stallOwed;
  private long stalledUntil;

  /** One output record: the number {@code id} was the {@code count}th of its key. */
  record Line(int id, int key, int count) {}

  record Transaction(long epoch, int attempt, int subtask, int number) {}

  World(Random random, Simulation.Lane clock, LongSupplier lastLoggedCheckpoint) {
    this.random = random;
    this.clock = clock;
    this.lastLoggedCheckpoint = lastLoggedCheckpoint;
  }

  void oweStall(int millis) {
    stallOwed = millis;
  }

  /** How long the caller is to be stuck. */
  int takeStall() {
    int millis = stallOwed;
    stallOwed = 0;
    stalledUntil = Math.max(stalledUntil, clock.now() + millis);
    return millis;
  }

  /** A task that is stuck outlives its cancellation, and perhaps its job. */
  long stalledUntil() {
    return stalledUntil;
  }

  /**
   * A transaction expires without a word, and its commit is then a loss. One that the log holds by
   * then is spared: the job may be down, so it is for the sink to get that one back.
   */
  void begin(Transaction transaction, long afterSnapshot) {
    clock.schedule(
        TRANSACTION_LIFETIME,
        () -> {
          if (!committed.contains(transaction)
              && lastLoggedCheckpoint.getAsLong() <= afterSnapshot) {
            seen.add("transaction expired");
            expired.add(transaction);
          }
        });
  }

  /** Makes one of the next calls of {@link #maybeFail} throw. */
  void oweFailure() {
    failuresOwed++;
  }

  void maybeFail(String where, int oneIn) throws IOException {
    if (failuresOwed > 0 && random.nextInt(oneIn) == 0) {
      failuresOwed--;
      seen.add("failure in " + where);
      throw new IOException("injected");
    }
  }

  void prepare(Transaction transaction, List<Line> lines) {
    require(prepared.put(transaction, lines) == null, "Two writers prepared " + transaction);
  }

  void commit(Transaction transaction) {
    if (!committed.add(transaction)) {
      seen.add("commit repeated");
      return;
    }
    require(
        !expired.contains(transaction), "A checkpoint completed over the expired " + transaction);
    List<Line> lines = prepared.remove(transaction);
    require(lines != null, "Output was lost: " + transaction + " was dropped before its commit");
    for (Line line : lines == null ? List.<Line>of() : lines) {
      require(output.put(line.id(), line) == null, "Output was repeated: " + line);
    }
  }

  void discard(Predicate<Transaction> which) {
    prepared.keySet().removeIf(which);
  }

  /** One leader at a time: no checkpoint may count that began after a later epoch deployed. */
  void watch(ToTaskManager message) {
    if (message instanceof ToTaskManager.SubmitTask submit) {
      leader = Math.max(leader, submit.descriptor().attempt().epoch());
      TaskRestore restore = submit.descriptor().restore();
      if (restore != null) {
        seen.add(restore.finished() ? "finished task restored" : "state restored");
      }
    } else if (message instanceof ToTaskManager.TriggerCheckpoint trigger
        && isSuperseded(trigger.attempt().epoch())) {
      seen.add("checkpoint of a former leader");
      triggeredTooLate.add(List.of(trigger.attempt().epoch(), trigger.barrier().id()));
    } else if (message instanceof ToTaskManager.CheckpointComplete complete) {
      long epoch = complete.attempt().epoch();
      require(
          !triggeredTooLate.contains(List.of(epoch, complete.checkpointId())),
          "Two leaders: epoch %d completed a checkpoint after epoch %d had begun"
              .formatted(epoch, leader));
    } else if (message instanceof ToTaskManager.CheckpointAborted) {
      seen.add("checkpoint aborted");
    }
  }

  boolean isSuperseded(long epoch) {
    return epoch < leader;
  }

  /** It does not throw, since the engine would take that for one more fault to get over. */
  void require(boolean holds, String violation) {
    if (!holds) {
      violations.add(violation);
    }
  }

  void checkInvariants() {
    if (!violations.isEmpty()) {
      throw new AssertionError(violations.get(0));
    }
  }

  /** In the order of their commits. */
  List<Line> output() {
    return List.copyOf(output.values());
  }
}
