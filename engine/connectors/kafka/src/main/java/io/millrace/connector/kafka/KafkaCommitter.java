package io.millrace.connector.kafka;

import io.millrace.api.InvalidJobException;
import io.millrace.api.functions.RuntimeContext;
import io.millrace.api.sink.Committer;
import io.millrace.connector.kafka.Transactions.Fate;
import java.io.IOException;
import org.apache.kafka.clients.admin.Admin;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Commits transactions whose producers are gone. That is rare, so it connects for each. */
final class KafkaCommitter implements Committer<Transaction> {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaCommitter.class);

  private final ClientSettings settings;
  private final TransactionalIds ids;
  private final boolean skipsLost;
  private final RuntimeContext context;

  /** Restored transactions behind one that was written again follow it, to keep their order. */
  private boolean wroteAgain;

  KafkaCommitter(
      ClientSettings settings, TransactionalIds ids, boolean skipsLost, RuntimeContext context) {
    this.settings = settings;
    this.ids = ids;
    this.skipsLost = skipsLost;
    this.context = context;
  }

  @Override
  public void commit(Transaction transaction) throws IOException, InterruptedException {
    Cluster cluster = settings.resolve();
    Admin admin = cluster.openAdmin();
    try (StallWatch watch = new StallWatch(cluster, context)) {
      Transactions transactions = new Transactions(cluster, admin, watch);
      boolean restored = !ids.isOfThisAttempt(transaction.id());
      boolean follows = restored && wroteAgain && transaction.records() != null;
      Fate fate = transactions.end(transaction, !follows);
      if (fate == Fate.COMMITTED) {
        return;
      } else if (!restored) {
        // The writer has sent later records since. A restart drops those, and so keeps the order.
        throw new IOException(
            "%s aborted %s just before its commit. The next attempt writes its records again."
                .formatted(cluster, transaction));
      }
      if (!recover(transactions, transaction, fate)) {
        reportLoss(cluster, transaction, fate);
      }
    } finally {
      Cluster.close(admin);
    }
  }

  /** Says whether the topics are then as if the transaction had been committed. */
  private boolean recover(Transactions transactions, Transaction transaction, Fate fate)
      throws IOException, InterruptedException {
    Placement records = transaction.records();
    if (records == null) {
      return false;
    }
    Cluster cluster = transactions.cluster();
    Salvage salvage = new Salvage(cluster, transactions.watch(), transaction, records);
    try {
      if (fate == Fate.FORGOTTEN && salvage.areCommitted()) {
        return true;
      } else if (fate == Fate.FORGOTTEN && salvage.arePastRetention()) {
        LOG.warn(
            "{} has forgotten {}, and retention has deleted its records. '{}' goes on, since a commit would change nothing.",
            cluster,
            transaction,
            context.getOperatorName());
        return true;
      } else if (!transactions.isCommitted(salvage.name()) && !salvage.writeAgain()) {
        return false;
      }
    } catch (IOException e) {
      if (skipsLost && Cluster.isDenial(e)) {
        return false;
      }
      throw new IOException(
          "The records of %s have to be read back, which takes Read on their topics and on the group '%s'. %s"
              .formatted(transaction, salvage.name(), e.getMessage()));
    }
    LOG.info("{} had aborted {}, so its records were written again.", cluster, transaction);
    wroteAgain = true;
    return true;
  }

  private void reportLoss(Cluster cluster, Transaction transaction, Fate fate) {
    String loss =
        fate == Fate.ABORTED
            ? "Data is lost: %s aborted %s before it could be committed, as it does after transaction.timeout.ms."
                .formatted(cluster, transaction)
            : "Data may be lost: %s no longer knows whether %s was committed. It forgets after transactional.id.expiration.ms."
                .formatted(cluster, transaction);
    if (!skipsLost) {
      throw new InvalidJobException(
          loss
              + " Its records cannot be read back. Start from an earlier savepoint to write them again, or call skipLostTransactions() on the sink to go on without them.");
    }
    LOG.error("{} '{}' goes on without its records.", loss, context.getOperatorName());
  }

  @Override
  public void abort(Transaction transaction) throws IOException {
    Cluster cluster = settings.resolve();
    Admin admin = cluster.openAdmin();
    try (StallWatch watch = new StallWatch(cluster, context)) {
      new Transactions(cluster, admin, watch).tryAbort(transaction.id());
    } finally {
      Cluster.close(admin);
    }
  }
}
