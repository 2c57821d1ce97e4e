package io.millrace.flink.input;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationTargetException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks a source's Kafka cluster for ids. It connects when it is first asked. */
final class KafkaBrokers {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaBrokers.class);

  private final KafkaConnector connector;
  private @Nullable Object admin;

  KafkaBrokers(KafkaConnector connector) {
    this.connector = connector;
  }

  /**
   * Those of the topics of these splits, without any that does not exist. It is null if the brokers
   * do not answer, which the connector reports in its own way.
   */
  Account.@Nullable Topics idsOf(List<Object> splits, Duration patience)
      throws ReflectiveOperationException, InterruptedException {
    Set<String> topics = new TreeSet<>();
    for (Object split : splits) {
      topics.add(KafkaConnector.topicOf(split));
    }
    try {
      return topics.isEmpty() ? null : ask(topics, patience);
    } catch (ExecutionException | TimeoutException | InvocationTargetException e) {
      LOG.warn(
          "The ids of the topics {} are not to be had at the moment: {}",
          topics,
          Objects.toString(e.getCause(), "no answer in time"));
      return null;
    }
  }

  private Account.Topics ask(Set<String> topics, Duration patience)
      throws ReflectiveOperationException,
          InterruptedException,
          ExecutionException,
          TimeoutException {
    if (admin == null) {
      admin = connector.newAdminClient();
    }
    long deadline = System.nanoTime() + patience.toNanos();
    Object cluster = Members.call(Members.call(admin, "describeCluster"), "clusterId");
    Map<?, ?> answers =
        (Map<?, ?>) Members.call(Members.call(admin, "describeTopics", topics), "topicNameValues");
    Map<String, String> ids = new TreeMap<>();
    for (String topic : topics) {
      try {
        ids.put(
            topic,
            Members.call(await(requireNonNull(answers.get(topic)), deadline), "topicId")
                .toString());
      } catch (ExecutionException e) {
        if (!requireNonNull(e.getCause())
            .getClass()
            .getSimpleName()
            .equals("UnknownTopicOrPartitionException")) {
          throw e;
        }
      }
    }
    return new Account.Topics(String.valueOf(await(cluster, deadline)), ids);
  }

  private static Object await(Object answer, long deadline)
      throws InterruptedException, ExecutionException, TimeoutException {
    return ((Future<?>) answer).get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
  }

  void close() throws ReflectiveOperationException {
    if (admin != null) {
      admin.getClass().getMethod("close", Duration.class).invoke(admin, Duration.ZERO);
    }
  }
}
