package io.millrace.client.simulation;

import io.millrace.api.functions.RuntimeContext;
import io.millrace.api.sink.Committer;
import io.millrace.api.sink.CommittingSink;
import io.millrace.api.sink.CommittingSinkWriter;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * A sink into the {@link World}, which prepares, commits and tidies up as the file sink does. Its
 * transactions expire as those of Kafka do.
 */
record Transactions() implements CommittingSink<World.Line, World.Transaction> {
  @Override
  public CommittingSinkWriter<World.Line, World.Transaction> createWriter(RuntimeContext context) {
    World world = World.current;
    long epoch = context.getEpoch();
    int attempt = context.getAttemptNumber();
    int subtask = context.getIndexOfThisSubtask();
    return new CommittingSinkWriter<>() {
      private final List<World.Line> lines = new ArrayList<>();
      private int prepared;
      private long lastSnapshot;

      @Override
      public Optional<Duration> lifetime() {
        return Optional.of(World.TRANSACTION_LIFETIME);
      }

      @Override
      public void continueAfter(long snapshotId) {
        lastSnapshot = Math.max(0, snapshotId);
      }

      @Override
      public void write(World.Line line, long timestamp) {
        if (lines.isEmpty()) {
          world.begin(new World.Transaction(epoch, attempt, subtask, prepared), lastSnapshot);
        }
        lines.add(line);
        int stall = world.takeStall();
        if (stall > 0) {
          Fibers.sleep(stall);
        }
        if (world.random.nextInt(10) == 0) {
          Fibers.sleep(world.random.nextInt(20));
        }
      }

      @Override
      public Collection<World.Transaction> prepareCommit() throws IOException {
        if (lines.isEmpty()) {
          return List.of();
        }
        World.Transaction transaction = new World.Transaction(epoch, attempt, subtask, prepared++);
        world.prepare(transaction, List.copyOf(lines));
        lines.clear();
        world.maybeFail("a prepare", 10);
        return List.of(transaction);
      }

      @Override
      public void discardLeftovers() {
        world.discard(
            left ->
                left.subtask() % context.getNumberOfParallelSubtasks() == subtask
                    && (left.epoch() < epoch
                        || (left.epoch() == epoch && left.attempt() < attempt)));
      }
    };
  }

  @Override
  public Committer<World.Transaction> createCommitter(RuntimeContext context) {
    World world = World.current;
    return new Committer<>() {
      @Override
      public void commit(World.Transaction transaction) throws IOException {
        Fibers.sleep(world.random.nextInt(10));
        world.maybeFail("a commit", 4);
        world.commit(transaction);
      }

      @Override
      public void abort(World.Transaction transaction) {
        world.discard(transaction::equals);
      }
    };
  }
}
