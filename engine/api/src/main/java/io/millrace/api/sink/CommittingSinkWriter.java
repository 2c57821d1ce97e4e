package io.millrace.api.sink;

import java.time.Duration;
import java.util.Collection;
import java.util.Optional;

/** The writer of a {@link CommittingSink}. Closing it drops what it has not prepared. */
public interface CommittingSinkWriter<T, C> extends SinkWriter<T> {
  /**
   * How long the store keeps output that is not committed, from the first {@link #write} after a
   * {@link #prepareCommit}. The job commits within that time, or goes back to its last checkpoint.
   * Empty if the output waits for ever. It is asked once.
   */
  default Optional<Duration> lifetime() {
    return Optional.empty();
  }

  /** Makes all that was written since the last call durable, still out of sight, and names it. */
  Collection<C> prepareCommit() throws Exception;

  /**
   * Says which snapshot the next records come after: first the restored one, if any, and then each
   * that {@link #prepareCommit} was called for. Ids rise, also from a savepoint to the run that
   * starts from it.
   */
  default void continueAfter(long snapshotId) {}

  /**
   * Commits what this writer prepared, if it still holds what that takes, such as the connection of
   * a transaction. If it returns false, and after every restore, the {@link Committer} does.
   */
  default boolean tryCommit(C committable) throws Exception {
    return false;
  }

  /**
   * Removes what earlier attempts left out of sight. It is called once, when all of that which was
   * to be committed has been: at a fresh start, or after the first checkpoint since a restore.
   */
  default void discardLeftovers() throws Exception {}
}
