package io.millrace.connector.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.api.InvalidJobException;
import io.millrace.api.format.Encoder;
import io.millrace.api.functions.KeySelector;
import io.millrace.api.functions.RuntimeContext;
import io.millrace.api.sink.Committer;
import io.millrace.api.sink.CommittingSink;
import io.millrace.api.sink.CommittingSinkWriter;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes to a Kafka topic, which must exist.
 *
 * <pre>{@code
 * KafkaSink.<Total>builder()
 *     .setBootstrapServers("kafka:9092")
 *     .setTopic("totals")
 *     .setKey(Total::customer)
 *     .setValueEncoder(Json.of(Total.class))
 *     .build()
 * }</pre>
 */
public final class KafkaSink<T> implements CommittingSink<T, Transaction> {
  private static final long serialVersionUID = 1L;

  private final ClientSettings settings;
  private final String topic;
  private final MessageEncoder<T> encoder;

  /** Null for the best that the job allows. */
  private final @Nullable DeliveryGuarantee guarantee;

  private final String prefix;
  private final boolean skipsLostTransactions;

  /** Makes a whole record of an element. */
  @FunctionalInterface
  public interface MessageEncoder<T> extends Serializable {
    KafkaMessage encode(T element) throws Exception;
  }

  private KafkaSink(Builder<T> builder, String topic, MessageEncoder<T> encoder) {
    this.topic = topic;
    this.encoder = encoder;
    settings = new ClientSettings(builder.properties, builder.propertiesFile);
    guarantee = builder.guarantee;
    prefix = builder.prefix;
    skipsLostTransactions = builder.skipsLostTransactions;
  }

  public static <T> Builder<T> builder() {
    return new Builder<>();
  }

  @Override
  public CommittingSinkWriter<T, Transaction> createWriter(RuntimeContext context)
      throws IOException, InterruptedException {
    Sender<T> sender = new Sender<>(settings.resolve(), topic, encoder, context);
    try {
      sender.requireTopic(topic);
      boolean exactlyOnce =
          guarantee == null ? context.getCheckpoints().isPresent() : holdsBackOutput();
      return exactlyOnce
          ? new TransactionalWriter<>(sender, new TransactionalIds(prefix, topic, context))
          : new PlainWriter<>(sender);
    } catch (IOException | InterruptedException | RuntimeException e) {
      sender.close();
      throw e;
    }
  }

  /** Whatever the guarantee is now, a snapshot may hold transactions. */
  @Override
  public Committer<Transaction> createCommitter(RuntimeContext context) {
    return new KafkaCommitter(
        settings, new TransactionalIds(prefix, topic, context), skipsLostTransactions, context);
  }

  @Override
  public boolean holdsBackOutput() {
    return guarantee == DeliveryGuarantee.EXACTLY_ONCE;
  }

  /** Needs the brokers, the topic and one encoder. */
  public static final class Builder<T> {
    private final Map<String, String> properties = new HashMap<>();
    private @Nullable String propertiesFile;
    private @Nullable String topic;
    private @Nullable KeySelector<T, String> key;
    private @Nullable Encoder<T> valueEncoder;
    private @Nullable MessageEncoder<T> messageEncoder;
    private @Nullable DeliveryGuarantee guarantee;
    private String prefix = "millrace";
    private boolean skipsLostTransactions;

    private Builder() {}

    /** One or more {@code host:port}, with commas between. */
    public Builder<T> setBootstrapServers(String servers) {
      return setProperty(ClientSettings.BROKERS, servers);
    }

    /** A property of Kafka's producer. It is stored with the job, and wins over the file. */
    public Builder<T> setProperty(String key, String value) {
      properties.put(key, value);
      return this;
    }

    public Builder<T> setProperties(Map<String, String> properties) {
      this.properties.putAll(properties);
      return this;
    }

    /** A file of properties that each process reads when it connects, such as a mounted Secret. */
    public Builder<T> setPropertiesFile(String path) {
      propertiesFile = path;
      return this;
    }

    public Builder<T> setTopic(String topic) {
      this.topic = Topics.checked(topic);
      return this;
    }

    /** Gives each record a key, in UTF-8, which keeps equal keys in one partition. */
    public Builder<T> setKey(KeySelector<T, String> key) {
      this.key = key;
      return this;
    }

    public Builder<T> setValueEncoder(Encoder<T> encoder) {
      valueEncoder = encoder;
      return this;
    }

    /** For binary keys, headers, tombstones, and topics or partitions that vary. */
    public Builder<T> setMessageEncoder(MessageEncoder<T> encoder) {
      messageEncoder = encoder;
      return this;
    }

    /** By default, exactly once in a job with checkpoints, and at least once in one without. */
    public Builder<T> setDeliveryGuarantee(DeliveryGuarantee guarantee) {
      this.guarantee = guarantee;
      return this;
    }

    /** What transactional ids start with, as an ACL may demand; by default, {@code millrace}. */
    public Builder<T> setTransactionalIdPrefix(String prefix) {
      this.prefix = prefix;
      return this;
    }

    /** Goes on with an error in the log, and does not fail, when a transaction has been lost. */
    public Builder<T> skipLostTransactions() {
      skipsLostTransactions = true;
      return this;
    }

    public KafkaSink<T> build() {
      if (topic == null) {
        throw new InvalidJobException("A Kafka sink needs setTopic().");
      }
      if (valueEncoder != null && messageEncoder == null) {
        return new KafkaSink<>(this, topic, new OfValue<>(key, valueEncoder));
      } else if (messageEncoder != null && valueEncoder == null && key == null) {
        return new KafkaSink<>(this, topic, messageEncoder);
      }
      throw new InvalidJobException(
          "A Kafka sink needs either setValueEncoder(), perhaps with setKey(), or setMessageEncoder().");
    }
  }

  private record OfValue<T>(@Nullable KeySelector<T, String> keys, Encoder<T> values)
      implements MessageEncoder<T> {
    @Override
    public KafkaMessage encode(T element) throws Exception {
      String key = keys == null ? null : keys.getKey(element);
      return new KafkaMessage(key == null ? null : key.getBytes(UTF_8), values.encode(element));
    }
  }
}
