package io.millrace.connector.kafka;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Gets back the records of a transaction that a checkpoint holds and Kafka has aborted or
 * forgotten. They still lie in their partitions, where a {@code read_uncommitted} consumer finds
 * them. All of it is safe to repeat.
 */
final class Salvage {
  private static final Duration POLL = Duration.ofMillis(100);

  private final Cluster cluster;
  private final StallWatch watch;
  private final Placement records;

  /** Of the transaction that writes them again, and of the group whose offset says that it has. */
  private final String name;

  Salvage(Cluster cluster, StallWatch watch, Transaction transaction, Placement records) {
    // The sink's interceptors have seen these records, and are not for consumers.
    this.cluster = cluster.with("interceptor.classes", "");
    this.watch = watch;
    this.records = records;
    name = transaction.id() + "-again-" + transaction.startedAt();
  }

  String name() {
    return name;
  }

  /** Whether a {@code read_committed} consumer sees any of them, and so the commit was made. */
  boolean areCommitted() throws IOException, InterruptedException {
    return withConsumer(
        "read_committed",
        consumer ->
            records.partitions().stream().anyMatch(runs -> scan(consumer, runs, any -> true)));
  }

  /** Whether retention has deleted them all, as it does whether or not they were committed. */
  boolean arePastRetention() throws IOException, InterruptedException {
    return withConsumer(
        "read_uncommitted",
        consumer ->
            records.partitions().stream()
                .allMatch(
                    runs -> exists(consumer, runs) && earliest(consumer, runs) >= runs.end()));
  }

  /** Commits a copy of them, once. If some are gone it commits nothing, and returns false. */
  boolean writeAgain() throws IOException, InterruptedException {
    return withConsumer(
        "read_uncommitted",
        consumer -> {
          Producer<byte[], byte[]> producer =
              cluster.open(
                  Map.of(
                      "transactional.id",
                      name,
                      TransactionalWriter.TIMEOUT,
                      TransactionalWriter.DEFAULT_TIMEOUT_MILLIS),
                  config ->
                      new KafkaProducer<>(
                          config, new ByteArraySerializer(), new ByteArraySerializer()));
          try {
            return copyOnce(consumer, producer);
          } finally {
            Sender.drop(producer);
          }
        });
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A send that fails makes the commit fail.
  private boolean copyOnce(Consumer<byte[], byte[]> consumer, Producer<byte[], byte[]> producer) {
    // This fences every earlier try, so the group's offset cannot change after it is read.
    producer.initTransactions();
    Placement.Runs marked = records.partitions().get(0);
    if (consumer.committed(Set.of(marked.id())).get(marked.id()) != null) {
      return true;
    }
    producer.beginTransaction();
    LongSummaryStatistics copied = new LongSummaryStatistics();
    for (Placement.Runs runs : records.partitions()) {
      scan(
          consumer,
          runs,
          record -> {
            producer.send(copyOf(record));
            copied.accept(
                Placement.checksumOf(
                    record.timestamp(), record.serializedKeySize(), record.serializedValueSize()));
            return false;
          });
    }
    if (copied.getCount() != records.count() || copied.getSum() != records.checksum()) {
      producer.abortTransaction();
      return false;
    }
    producer.sendOffsetsToTransaction(
        Map.of(marked.id(), new OffsetAndMetadata(marked.end())), consumer.groupMetadata());
    producer.commitTransaction();
    return true;
  }

  private static ProducerRecord<byte[], byte[]> copyOf(ConsumerRecord<byte[], byte[]> record) {
    return new ProducerRecord<>(
        record.topic(),
        record.partition(),
        record.timestamp(),
        record.key(),
        record.value(),
        record.headers());
  }

  /** Reads what is left of the runs, and says whether it came to a record to {@code stopAt}. */
  private boolean scan(
      Consumer<byte[], byte[]> consumer,
      Placement.Runs runs,
      Predicate<ConsumerRecord<byte[], byte[]>> stopAt) {
    if (!exists(consumer, runs)) {
      return false;
    }
    TopicPartition id = runs.id();
    long end = Math.min(runs.end(), requireNonNull(consumer.endOffsets(List.of(id)).get(id)));
    consumer.assign(List.of(id));
    consumer.seek(id, Math.max(runs.first(), earliest(consumer, runs)));
    while (consumer.position(id) < end) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
        watch.progress();
        if (runs.contains(record.offset()) && stopAt.test(record)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean exists(Consumer<?, ?> consumer, Placement.Runs runs) {
    return consumer.partitionsFor(runs.topic()).size() > runs.partition();
  }

  private static long earliest(Consumer<?, ?> consumer, Placement.Runs runs) {
    return requireNonNull(consumer.beginningOffsets(List.of(runs.id())).get(runs.id()));
  }

  private interface Reading {
    boolean with(Consumer<byte[], byte[]> consumer) throws IOException;
  }

  private boolean withConsumer(String isolation, Reading reading)
      throws IOException, InterruptedException {
    return watch.await(
        () -> {
          Consumer<byte[], byte[]> consumer =
              cluster
                  .with(KafkaSource.GROUP, name)
                  .with("isolation.level", isolation)
                  .with("allow.auto.create.topics", "false")
                  .open(
                      Map.of("enable.auto.commit", false, "auto.offset.reset", "none"),
                      config ->
                          new KafkaConsumer<>(
                              config, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
          try {
            return reading.with(consumer);
          } finally {
            Threads.uninterrupted(() -> consumer.close(CloseOptions.timeout(Duration.ZERO)));
          }
        });
  }
}
