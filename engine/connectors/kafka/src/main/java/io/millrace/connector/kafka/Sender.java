package io.millrace.connector.kafka;

import io.millrace.api.InvalidJobException;
import io.millrace.api.functions.RuntimeContext;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** What both writers do: encode, send, and see to it that no failed send goes unnoticed. */
final class Sender<T> implements AutoCloseable {
  private static final Map<String, Object> DEFAULTS =
      Map.of("batch.size", 64 << 10, "buffer.memory", 16L << 20);

  private static final int DIAGNOSIS_MILLIS = 3000;

  private final Cluster cluster;
  private final String topic;
  private final KafkaSink.MessageEncoder<T> encoder;
  private final Admin admin;
  private final StallWatch watch;
  private final Set<String> knownTopics = ConcurrentHashMap.newKeySet();
  private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
  private final Callback onAnswer;

  /** Hears, on a producer's thread, where each record was written. */
  private volatile Consumer<RecordMetadata> onWritten = written -> {};

  /** What a stall means while the brokers answer, if that is known. */
  private volatile @Nullable String suspicion;

  Sender(Cluster cluster, String topic, KafkaSink.MessageEncoder<T> encoder, RuntimeContext context)
      throws IOException {
    this.cluster = cluster;
    this.topic = topic;
    this.encoder = encoder;
    admin = cluster.openAdmin();
    watch = new StallWatch(cluster, context, this::diagnose);
    onAnswer =
        (metadata, thrown) -> {
          watch.end();
          if (thrown != null) {
            failure.compareAndSet(null, thrown);
          } else {
            onWritten.accept(metadata);
          }
        };
  }

  void onWritten(Consumer<RecordMetadata> listener) {
    onWritten = listener;
  }

  void suspect(@Nullable String cause) {
    suspicion = cause;
  }

  Cluster cluster() {
    return cluster;
  }

  Admin admin() {
    return admin;
  }

  StallWatch watch() {
    return watch;
  }

  Producer<byte[], byte[]> openProducer(Map<String, Object> defaults) throws IOException {
    Map<String, Object> all = new HashMap<>(DEFAULTS);
    all.putAll(defaults);
    return cluster.open(
        all,
        config ->
            new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer()));
  }

  /** A producer would create a misspelt topic, or wait a minute for it. */
  void requireTopic(String name) throws IOException, InterruptedException {
    List<String> names = List.of(Topics.checked(name));
    watch.await(
        () -> {
          try {
            return admin.describeTopics(names).allTopicNames().get();
          } catch (ExecutionException e) {
            if (e.getCause() instanceof UnknownTopicOrPartitionException) {
              throw cluster.missing(names);
            }
            throw e;
          }
        });
    knownTopics.add(name);
  }

  /** A producer waits for a deleted topic just as for a broker that is down. */
  private String diagnose() {
    DescribeTopicsOptions briefly = new DescribeTopicsOptions().timeoutMs(DIAGNOSIS_MILLIS);
    List<String> deleted = new ArrayList<>();
    List<String> described = new ArrayList<>();
    admin
        .describeTopics(List.copyOf(knownTopics), briefly)
        .topicNameValues()
        .forEach(
            (name, answer) -> {
              Throwable refusal =
                  answer.toCompletionStage().handle((found, e) -> e).toCompletableFuture().join();
              if (refusal instanceof UnknownTopicOrPartitionException) {
                deleted.add(name);
              } else if (refusal == null) {
                described.add(name);
              }
            });
    if (!deleted.isEmpty()) {
      return cluster.missingText(deleted);
    }
    String cause = suspicion;
    return cause == null || described.isEmpty() ? cluster.noAnswer() : cause;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback hears the same.
  void send(Producer<byte[], byte[]> producer, T element, long timestamp) throws Exception {
    ProducerRecord<byte[], byte[]> record = encoder.encode(element).toRecord(topic, timestamp);
    if (!knownTopics.contains(record.topic())) {
      requireTopic(record.topic());
    }
    watch.begin();
    try {
      producer.send(record, onAnswer);
    } catch (KafkaException e) {
      failure.compareAndSet(null, e);
    }
    throwIfFailed();
  }

  void flush(Producer<byte[], byte[]> producer) throws IOException {
    producer.flush();
    throwIfFailed();
  }

  private void throwIfFailed() throws IOException {
    Exception thrown = failure.get();
    if (thrown == null) {
      return;
    }
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof RecordTooLargeException) {
        throw new InvalidJobException(
            "A record is too large for %s: %s Raise the property max.request.size and the topic's max.message.bytes."
                .formatted(cluster, cause.getMessage()));
      } else if (cause instanceof InvalidRecordException
          || cause instanceof InvalidTimestampException) {
        throw new InvalidJobException(cluster + " refused a record: " + cause.getMessage());
      }
    }
    throw cluster.explain(thrown);
  }

  /** Closes at once. Given any time, a producer would abort its transaction, prepared or not. */
  static void drop(Producer<?, ?> producer) {
    Threads.uninterrupted(() -> producer.close(Duration.ZERO));
  }

  @Override
  public void close() {
    watch.close();
    Cluster.close(admin);
  }
}
