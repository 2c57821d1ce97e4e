package io.millrace.connector.kafka;

import io.millrace.api.InvalidJobException;
import io.millrace.api.sink.CommittingSinkWriter;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.producer.Producer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes one transaction for each checkpoint. A producer holds one at a time, so there are a few,
 * and each is used again only after its transaction was committed. {@link KafkaCommitter} relies on
 * that.
 */
final class TransactionalWriter<T> implements CommittingSinkWriter<T, Transaction> {
  private static final Logger LOG = LoggerFactory.getLogger(TransactionalWriter.class);

  static final String TIMEOUT = "transaction.timeout.ms";

  /** The most that brokers allow by default. */
  static final int DEFAULT_TIMEOUT_MILLIS = 15 * 60_000;

  private static final String WAY_OUT =
      "The sink writes exactly once, in transactions. To do without, call setDeliveryGuarantee(AT_LEAST_ONCE).";

  /** While checkpoints keep failing, further transactions wait without a producer. */
  private static final int MAX_WAITING_PRODUCERS = 3;

  /** At 32,766 the broker changes the producer id under the transaction. */
  private static final int LAST_EPOCH = 30_000;

  private record Slot(String id, Producer<byte[], byte[]> producer) {}

  private final Sender<T> sender;
  private final TransactionalIds ids;
  private final Transactions transactions;
  private final Deque<Slot> idle = new ArrayDeque<>();
  private final IdentityHashMap<Transaction, Slot> prepared = new IdentityHashMap<>();
  private final Placement.Recorder placement = new Placement.Recorder();

  /** Null until the first record since the last checkpoint. */
  private @Nullable Slot open;

  /** How many records the open transaction has. */
  private long sent;

  TransactionalWriter(Sender<T> sender, TransactionalIds ids)
      throws IOException, InterruptedException {
    this.sender = sender;
    this.ids = ids;
    transactions = new Transactions(sender.cluster(), sender.admin(), sender.watch());
    sender.onWritten(placement::add);
    // What the cluster refuses shows now, and not at the first record.
    sender.suspect(
        "%s starts no transaction. With fewer than three brokers, lower their transaction.state.log.replication.factor and min.isr. %s"
            .formatted(sender.cluster(), WAY_OUT));
    try {
      idle.add(newSlot());
    } catch (InvalidJobException e) {
      throw new InvalidJobException(e.getMessage() + " " + WAY_OUT);
    } catch (IOException e) {
      throw new IOException(e.getMessage() + " " + WAY_OUT);
    }
    sender.suspect(null);
  }

  @Override
  public Optional<Duration> lifetime() {
    return Optional.of(
        Duration.ofMillis(
            sender
                .cluster()
                .property(TIMEOUT)
                .map(text -> Integer.parseInt(text.strip()))
                .orElse(DEFAULT_TIMEOUT_MILLIS)));
  }

  private Slot newSlot() throws IOException, InterruptedException {
    String id = ids.next();
    Producer<byte[], byte[]> producer =
        sender.openProducer(Map.of("transactional.id", id, TIMEOUT, DEFAULT_TIMEOUT_MILLIS));
    try {
      sender.watch().run(producer::initTransactions);
      return new Slot(id, producer);
    } catch (IOException | InterruptedException | RuntimeException e) {
      Sender.drop(producer);
      throw e;
    }
  }

  @Override
  public void write(T element, long timestamp) throws Exception {
    if (open == null) {
      open = idle.isEmpty() ? newSlot() : idle.remove();
      open.producer().beginTransaction();
    }
    sender.send(open.producer(), element, timestamp);
    sent++;
  }

  @Override
  public Collection<Transaction> prepareCommit() throws IOException, InterruptedException {
    Slot slot = open;
    if (slot == null) {
      return List.of();
    }
    sender.flush(slot.producer());
    Transaction transaction =
        transactions
            .openOn(slot.id())
            .orElseThrow(
                () ->
                    new IOException(
                        "Kafka aborted transaction '%s' before a checkpoint held it, as it does after %s. Nothing is lost."
                            .formatted(slot.id(), TIMEOUT)))
            .with(placement.take(sent));
    open = null;
    sent = 0;
    if (prepared.size() < MAX_WAITING_PRODUCERS && transaction.epoch() < LAST_EPOCH) {
      prepared.put(transaction, slot);
    } else {
      Sender.drop(slot.producer());
    }
    return List.of(transaction);
  }

  @Override
  public boolean tryCommit(Transaction transaction) throws InterruptedException {
    Slot slot = prepared.get(transaction);
    if (slot == null) {
      return false;
    }
    try {
      sender.watch().run(slot.producer()::commitTransaction);
      idle.add(slot);
      return true;
    } catch (IOException e) {
      LOG.info("The committer is to find out what became of {}. {}", transaction, e.getMessage());
      return false;
    } finally {
      prepared.remove(transaction);
      if (!idle.contains(slot)) {
        Sender.drop(slot.producer());
      }
    }
  }

  @Override
  public void discardLeftovers() throws IOException, InterruptedException {
    for (String id : transactions.openIds()) {
      Transaction orphan =
          ids.isInherited(id) ? transactions.openOn(id).filter(ids::isOrphan).orElse(null) : null;
      if (orphan != null) {
        LOG.info("Aborting {}, which an earlier attempt left open.", orphan);
        transactions.end(orphan, false);
      }
    }
  }

  /** Prepared transactions stay open, since a checkpoint may hold them. */
  @Override
  public void close() {
    try (sender) {
      idle.forEach(slot -> Sender.drop(slot.producer()));
      prepared.values().forEach(slot -> Sender.drop(slot.producer()));
      if (open != null) {
        Sender.drop(open.producer());
        transactions.tryAbort(open.id());
      }
    }
  }
}
