package io.millrace.flink.input;

import io.millrace.api.source.InputChangedException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The topics of a {@code KafkaSource}. Its readers go on with each partition that they have stored,
 * at the stored offset, whether or not the program names it and the topic is still the same one.
 */
record KafkaInput(KafkaConnector connector) implements Input {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaInput.class);
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  /** Takes such partitions out of the state. The enumerator finds a new topic's by itself. */
  @Override
  public Fit fit(Position stored) throws Exception {
    Account.Topics was = Account.as(Account.Topics.class, stored.account());
    Versioned enumerator = stored.enumerator();
    if (enumerator == null) {
      return Fit.asStored(false);
    }
    KafkaConnector.State state = connector.read(enumerator);
    List<Object> splits = state.all();
    boolean reading = stored.progress() == Position.Progress.READING;
    Account.Topics now = reading ? ask(splits) : null;

    Set<Object> dropped = new HashSet<>();
    Set<String> reasons = new TreeSet<>();
    Map<String, String> ids = new TreeMap<>(was == null ? Map.of() : was.ids());
    for (Object split : splits) {
      String reason = reasonToDrop(split, was, now);
      if (reason != null) {
        dropped.add(KafkaConnector.partitionOf(split));
        reasons.add(reason);
        ids.remove(KafkaConnector.topicOf(split));
      }
    }
    if (dropped.isEmpty()) {
      return Fit.asStored(false);
    }
    if (!reading || connector.isBounded()) {
      throw new InputChangedException(reasons.iterator().next());
    }
    reasons.forEach(reason -> LOG.warn("{} Its offsets are forgotten.", reason));
    return new Fit(
        false,
        new CoordinatorState(
            connector.write(without(dropped, state, connector.splitsOf(stored))),
            was == null ? null : new Account.Topics(was.cluster(), ids)),
        true);
  }

  private @Nullable String reasonToDrop(
      Object split, Account.@Nullable Topics was, Account.@Nullable Topics now)
      throws ReflectiveOperationException {
    String topic = KafkaConnector.topicOf(split);
    if (!connector.names(split)) {
      return "The program no longer names what it read of the topic '%s'.".formatted(topic);
    }
    if (now == null) {
      return null;
    }
    String id = now.ids().get(topic);
    if (id == null) {
      // For a topic that is named and missing, the connector fails the job.
      return connector.hasPattern() ? "The topic '%s' has been deleted.".formatted(topic) : null;
    }
    if (was == null || id.equals(was.ids().getOrDefault(topic, id))) {
      return null;
    }
    if (!was.cluster().equals(now.cluster())) {
      throw new InputChangedException(
          "Its offsets in the topic '%s' are those of the Kafka cluster %s, and it now reads from %s."
              .formatted(topic, was.cluster(), now.cluster()));
    }
    return KafkaFollower.recreated(topic);
  }

  /** The enumerator deals out what the readers had, since only its own state can be rewritten. */
  private static KafkaConnector.State without(
      Set<Object> dropped, KafkaConnector.State state, List<Object> ofReaders)
      throws ReflectiveOperationException {
    Map<Object, Object> assigned = byPartition(state.assigned());
    Map<Object, Object> unassigned = byPartition(state.unassigned());
    unassigned.putAll(byPartition(ofReaders));
    assigned.keySet().removeAll(unassigned.keySet());
    assigned.keySet().removeAll(dropped);
    unassigned.keySet().removeAll(dropped);
    return new KafkaConnector.State(
        List.copyOf(assigned.values()), List.copyOf(unassigned.values()), state.discovered());
  }

  private static Map<Object, Object> byPartition(List<Object> splits)
      throws ReflectiveOperationException {
    Map<Object, Object> found = new HashMap<>();
    for (Object split : splits) {
      found.put(KafkaConnector.partitionOf(split), split);
    }
    return found;
  }

  /** Brokers that are down do not refuse a start. The ids are compared at each checkpoint too. */
  private Account.@Nullable Topics ask(List<Object> splits) throws Exception {
    KafkaBrokers brokers = new KafkaBrokers(connector);
    try {
      return brokers.idsOf(splits, PATIENCE);
    } finally {
      brokers.close();
    }
  }

  @Override
  public Follower follow(@Nullable CoordinatorState restored, Alarm alarm)
      throws ReflectiveOperationException {
    // The readers of a HybridSource get their source from the coordinator.
    connector.createNoTopics();
    return new KafkaFollower(
        connector,
        restored != null && restored.account() instanceof Account.Topics topics ? topics : null,
        alarm);
  }
}
