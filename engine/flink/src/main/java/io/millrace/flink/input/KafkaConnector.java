package io.millrace.flink.input;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * Flink's {@code KafkaSource}, whose classes come in the job's jar. This knows those of version 5.
 */
final class KafkaConnector {
  /** Without the start of its package, which a jar may have relocated. */
  private static final String SOURCE = ".connector.kafka.source.KafkaSource";

  private final Source<?, ?, ?> source;
  private final Object subscriber;

  /** The splits in an enumerator's state. */
  record State(List<Object> assigned, List<Object> unassigned, boolean discovered) {
    List<Object> all() {
      return Stream.concat(assigned.stream(), unassigned.stream()).toList();
    }
  }

  KafkaConnector(Source<?, ?, ?> source) throws ReflectiveOperationException {
    this.source = source;
    subscriber = Members.get(source, "subscriber", Object.class);
  }

  static boolean isKnown(Source<?, ?, ?> source) throws ClassNotFoundException {
    return source.getClass().getName().endsWith(SOURCE)
        && Stream.of(stateClass(source).getMethods())
            .anyMatch(method -> method.getName().equals("unassignedSplits"));
  }

  private static Class<?> stateClass(Source<?, ?, ?> source) throws ClassNotFoundException {
    return Class.forName(
        source.getClass().getPackageName() + ".enumerator.KafkaSourceEnumState",
        false,
        source.getClass().getClassLoader());
  }

  boolean isBounded() {
    return source.getBoundedness() == Boundedness.BOUNDED;
  }

  boolean hasPattern() {
    return subscriber.getClass().getSimpleName().equals("TopicPatternSubscriber");
  }

  /** A pattern's readers would bring a deleted topic back, empty and under a new id. */
  void createNoTopics() throws ReflectiveOperationException {
    if (hasPattern()) {
      Members.get(source, "props", Properties.class)
          .putIfAbsent("allow.auto.create.topics", "false");
    }
  }

  /** Whether the program names a split's partition. Of a subscriber of its own, that is assumed. */
  boolean names(Object split) throws ReflectiveOperationException {
    return switch (subscriber.getClass().getSimpleName()) {
      case "TopicListSubscriber" ->
          Members.get(subscriber, "topics", List.class).contains(topicOf(split));
      case "TopicPatternSubscriber" ->
          Members.get(subscriber, "topicPattern", Pattern.class).matcher(topicOf(split)).matches();
      case "PartitionSetSubscriber" ->
          Members.get(subscriber, "subscribedPartitions", Set.class).contains(partitionOf(split));
      default -> true;
    };
  }

  static String topicOf(Object split) throws ReflectiveOperationException {
    return (String) Members.call(split, "getTopic");
  }

  static Object partitionOf(Object split) throws ReflectiveOperationException {
    return Members.call(split, "getTopicPartition");
  }

  List<Object> splitsOf(Position stored) throws IOException {
    return new ArrayList<>(stored.splitsAs(source.getSplitSerializer()));
  }

  State read(Versioned enumerator) throws ReflectiveOperationException, IOException {
    Object state = enumerator.as(source.getEnumeratorCheckpointSerializer());
    return new State(
        new ArrayList<>((Collection<?>) Members.call(state, "assignedSplits")),
        new ArrayList<>((Collection<?>) Members.call(state, "unassignedSplits")),
        (Boolean) Members.call(state, "initialDiscoveryFinished"));
  }

  @SuppressWarnings("unchecked") // The state is of the source's own class.
  Versioned write(State state) throws ReflectiveOperationException, IOException {
    return Versioned.of(
        stateClass(source)
            .getConstructor(Collection.class, Collection.class, boolean.class)
            .newInstance(state.assigned(), state.unassigned(), state.discovered()),
        (SimpleVersionedSerializer<Object>) source.getEnumeratorCheckpointSerializer());
  }

  /** An {@code AdminClient} from the job's jar, with the source's properties. */
  Object newAdminClient() throws ReflectiveOperationException {
    Properties given = Members.get(source, "props", Properties.class);
    Properties properties = new Properties();
    given.stringPropertyNames().forEach(key -> properties.setProperty(key, given.getProperty(key)));
    properties.setProperty("client.id", given.getProperty("client.id.prefix") + "-topic-ids");
    Class<?> admin =
        Stream.of(subscriber.getClass().getMethods())
            .filter(method -> method.getName().equals("getSubscribedTopicPartitions"))
            .findFirst()
            .orElseThrow()
            .getParameterTypes()[0];
    return admin.getMethod("create", Properties.class).invoke(null, properties);
  }
}
