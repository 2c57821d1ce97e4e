package io.millrace.connector.kafka;

import java.time.Instant;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.jspecify.annotations.Nullable;

/**
 * One transaction, as its coordinator described it while it was open. Snapshots hold it, so keep
 * its names.
 *
 * @param startedAt by the coordinator's clock. It tells this from later transactions of its id.
 * @param records null if their places are not known
 */
record Transaction(
    String id, long producerId, int epoch, long startedAt, @Nullable Placement records) {
  static Transaction of(String id, TransactionDescription description) {
    return new Transaction(
        id,
        description.producerId(),
        description.producerEpoch(),
        description.transactionStartTimeMs().orElseThrow(),
        null);
  }

  Transaction with(@Nullable Placement records) {
    return new Transaction(id, producerId, epoch, startedAt, records);
  }

  @Override
  public String toString() {
    return "transaction '%s' of %s".formatted(id, Instant.ofEpochMilli(startedAt));
  }
}
