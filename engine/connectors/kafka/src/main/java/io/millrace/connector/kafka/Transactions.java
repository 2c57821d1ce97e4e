package io.millrace.connector.kafka;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.FinalizedVersionRange;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.errors.CoordinatorNotAvailableException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TransactionalIdNotFoundException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks up and ends transactions without their producers. All of it is safe to repeat. */
record Transactions(Cluster cluster, Admin admin, StallWatch watch) {
  private static final Logger LOG = LoggerFactory.getLogger(Transactions.class);

  /** How long a task that is closing spends on an abort. */
  private static final Duration LAST_EFFORT = Duration.ofSeconds(2);

  enum Fate {
    COMMITTED,
    ABORTED,
    FORGOTTEN
  }

  List<String> openIds() throws IOException, InterruptedException {
    ListTransactionsOptions open =
        new ListTransactionsOptions().filterStates(Set.of(TransactionState.ONGOING));
    return watch.await(() -> admin.listTransactions(open).all().get()).stream()
        .map(TransactionListing::transactionalId)
        .toList();
  }

  Optional<Transaction> openOn(String id) throws IOException, InterruptedException {
    return describe(id)
        .filter(now -> now.state() == TransactionState.ONGOING)
        .map(now -> Transaction.of(id, now));
  }

  /** Whether the last transaction of this id is known to be committed. */
  boolean isCommitted(String id) throws IOException, InterruptedException {
    return describe(id).filter(now -> now.state() == TransactionState.COMPLETE_COMMIT).isPresent();
  }

  /**
   * Commits or aborts a transaction if it is still open, and says how it has ended. The answer is
   * the coordinator's own record: the errors of EndTxn do not tell "done before" from "expired".
   */
  Fate end(Transaction transaction, boolean commit) throws IOException, InterruptedException {
    while (true) {
      TransactionDescription now = describe(transaction.id()).orElse(null);
      OptionalLong startedAt = now == null ? OptionalLong.empty() : now.transactionStartTimeMs();
      if (now == null || startedAt.isEmpty()) {
        return Fate.FORGOTTEN;
      } else if (startedAt.getAsLong() != transaction.startedAt()) {
        return Fate.COMMITTED; // Only its writer uses the id, and again only after a commit.
      }
      switch (now.state()) {
        case PREPARE_COMMIT, COMPLETE_COMMIT -> {
          return Fate.COMMITTED;
        }
        case PREPARE_ABORT, COMPLETE_ABORT, PREPARE_EPOCH_FENCE -> {
          return Fate.ABORTED;
        }
        case ONGOING -> request(Transaction.of(transaction.id(), now), commit, now.coordinatorId());
        default -> {
          return Fate.FORGOTTEN;
        }
      }
    }
  }

  /** Spares consumers the wait for the next attempt or the timeout, if Kafka answers soon. */
  void tryAbort(String id) {
    FutureTask<Boolean> abort =
        new FutureTask<>(
            () -> {
              Transaction open = openOn(id).orElse(null);
              return open != null && end(open, false) == Fate.ABORTED;
            });
    Threads.daemon("kafka-abort").newThread(abort).start();
    Threads.uninterrupted(
        () -> {
          try {
            abort.get(LAST_EFFORT.toMillis(), TimeUnit.MILLISECONDS);
          } catch (ExecutionException | TimeoutException | InterruptedException e) {
            abort.cancel(true);
            LOG.info("Transaction '{}' may stay open until the job's next start.", id);
          }
        });
  }

  private Optional<TransactionDescription> describe(String id)
      throws IOException, InterruptedException {
    return watch.await(
        () -> {
          try {
            return Optional.of(admin.describeTransactions(List.of(id)).description(id).get());
          } catch (ExecutionException e) {
            if (e.getCause() instanceof TransactionalIdNotFoundException) {
              return Optional.empty();
            }
            throw e;
          }
        });
  }

  /** Asks once. Whether it worked shows in the next description. */
  private void request(Transaction transaction, boolean commit, int coordinatorId)
      throws IOException, InterruptedException {
    Optional<Node> coordinator =
        watch.await(() -> admin.describeCluster().nodes().get()).stream()
            .filter(node -> node.id() == coordinatorId)
            .findAny();
    FinalizedVersionRange version =
        watch
            .await(() -> admin.describeFeatures().featureMetadata().get())
            .finalizedFeatures()
            .get("transaction.version");
    boolean bumpsEpoch = version != null && version.maxVersionLevel() >= 2;
    try {
      Node node = coordinator.orElseThrow(() -> new CoordinatorNotAvailableException("It is down"));
      EndTxn.send(cluster, node, transaction, commit, bumpsEpoch);
    } catch (RetriableException e) {
      Thread.sleep(StallWatch.RETRY_PAUSE.toMillis());
    } catch (KafkaException e) {
      // The transaction may have ended otherwise in the meantime.
      if (openOn(transaction.id()).filter(transaction::equals).isPresent()) {
        throw cluster.explain(e);
      }
      Thread.sleep(StallWatch.RETRY_PAUSE.toMillis());
    }
  }
}
