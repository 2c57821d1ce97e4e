package io.millrace.flink.operator;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.apache.flink.streaming.runtime.operators.sink.SinkWriterOperatorFactory;

/**
 * Finds out how long a sink's store keeps output that is not committed. Flink's API has no word for
 * that, and connectors come in the job's jar, so this goes by their private names.
 */
final class SinkLifetimes {
  /** Without the start of its package, which a jar may have relocated. */
  private static final String KAFKA = ".connector.kafka.sink.KafkaSink";

  private SinkLifetimes() {}

  /** Empty for any operator but the writer of a sink whose output expires. */
  static Optional<Duration> of(StreamConfig config, ClassLoader userCode)
      throws ReflectiveOperationException {
    if (!SinkWriterOperatorFactory.class.isAssignableFrom(
        config.getStreamOperatorFactoryClass(userCode))) {
      return Optional.empty();
    }
    SinkWriterOperatorFactory<?, ?> writer = config.getStreamOperatorFactory(userCode);
    return of(writer.getSink(), Collections.newSetFromMap(new IdentityHashMap<>()));
  }

  /** A sink may wrap another, as that of upsert-kafka does. */
  private static Optional<Duration> of(Sink<?> sink, Set<Sink<?>> seen)
      throws ReflectiveOperationException {
    if (sink.getClass().getName().endsWith(KAFKA)) {
      return ofKafka(sink);
    }
    seen.add(sink);
    for (Class<?> type = sink.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())
            && field.trySetAccessible()
            && field.get(sink) instanceof Sink<?> inner
            && !seen.contains(inner)) {
          Optional<Duration> lifetime = of(inner, seen);
          if (lifetime.isPresent()) {
            return lifetime;
          }
        }
      }
    }
    return Optional.empty();
  }

  /** Its builder always sets the timeout. */
  private static Optional<Duration> ofKafka(Sink<?> sink) throws ReflectiveOperationException {
    if (!((Enum<?>) read(sink, "deliveryGuarantee")).name().equals("EXACTLY_ONCE")) {
      return Optional.empty();
    }
    Object millis = ((Properties) read(sink, "kafkaProducerConfig")).get("transaction.timeout.ms");
    return Optional.of(Duration.ofMillis(Long.parseLong(String.valueOf(millis).strip())));
  }

  private static Object read(Object owner, String name) throws ReflectiveOperationException {
    Field field = owner.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field.get(owner);
  }
}
