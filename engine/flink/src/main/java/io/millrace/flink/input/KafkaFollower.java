package io.millrace.flink.input;

import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Keeps the ids of a running source's topics, and compares them before each snapshot. */
final class KafkaFollower implements Input.Follower {
  /** What brokers that are down add to a checkpoint. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final KafkaConnector connector;
  private final KafkaBrokers brokers;
  private final Alarm alarm;
  private Account.@Nullable Topics known;

  KafkaFollower(KafkaConnector connector, Account.@Nullable Topics known, Alarm alarm) {
    this.connector = connector;
    this.known = known;
    this.alarm = alarm;
    brokers = new KafkaBrokers(connector);
  }

  static String recreated(String topic) {
    return "The topic '%s' has been deleted and made anew.".formatted(topic);
  }

  @Override
  public @Nullable Account account(@Nullable Versioned enumerator) throws Exception {
    Account.Topics now =
        enumerator == null ? null : brokers.idsOf(connector.read(enumerator).all(), PATIENCE);
    if (now == null) {
      return known;
    }
    // A topic that is gone keeps its id, since the readers keep their offsets in it.
    Map<String, String> ids = new TreeMap<>(known == null ? Map.of() : known.ids());
    for (Map.Entry<String, String> topic : now.ids().entrySet()) {
      String before = ids.put(topic.getKey(), topic.getValue());
      if (before != null && !before.equals(topic.getValue())) {
        alarm.raise(
            recreated(topic.getKey()),
            "The source's offsets would skip its records. Start the job again: it resumes, and reads the new topic from its start.");
      }
    }
    known = new Account.Topics(now.cluster(), ids);
    return known;
  }

  @Override
  public void close() throws ReflectiveOperationException {
    brokers.close();
  }
}
