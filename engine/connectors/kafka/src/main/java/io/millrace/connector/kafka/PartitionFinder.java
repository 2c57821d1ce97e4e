package io.millrace.connector.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.millrace.api.InvalidJobException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Asks the cluster for a subscription's partitions, and for where they start and end. */
final class PartitionFinder implements AutoCloseable {
  private final Cluster cluster;
  private final Subscription subscription;
  private final Admin admin;

  /** The cluster could not answer in time, and may later. */
  static final class NoAnswer extends IOException {
    private static final long serialVersionUID = 1L;

    NoAnswer(String message) {
      super(message);
    }
  }

  PartitionFinder(Cluster cluster, Subscription subscription) throws IOException {
    this.cluster = cluster;
    this.subscription = subscription;
    admin = cluster.openAdmin();
  }

  /**
   * What a search has found.
   *
   * @param known with the topics and partitions of the splits
   */
  record Found(KnownTopics known, List<KafkaSplit> splits) {}

  /** Finds the partitions that are not known yet, of the topics that are {@code wanted}. */
  Found find(KnownTopics before, Offsets start, Predicate<String> wanted)
      throws IOException, InterruptedException {
    Map<String, TopicDescription> topics = describe();
    String clusterId = String.valueOf(await(admin.describeCluster().clusterId()));
    KnownTopics known = before.copy();
    known.forgetUnidentifiedExcept(topics.keySet());
    Map<TopicPartition, String> found = new LinkedHashMap<>();
    topics.forEach(
        (name, topic) -> {
          if (wanted.test(name)) {
            String id = topic.topicId().toString();
            int count = topic.partitions().size();
            int first = known.learn(new KnownTopics.Topic(name, id, clusterId, count, 0));
            IntStream.range(first, count).forEach(i -> found.put(new TopicPartition(name, i), id));
          }
        });
    List<KafkaSplit> splits = found.isEmpty() ? List.of() : splitsOf(found, start);
    if (subscription.end() != null) {
      // A bounded source takes the topics that it did not have, and nothing more of the others.
      splits = splits.stream().filter(split -> !before.hasName(split.topic())).toList();
      splits.forEach(known::addEnd);
    }
    return new Found(known, splits);
  }

  private List<KafkaSplit> splitsOf(Map<TopicPartition, String> topicIds, Offsets start)
      throws IOException, InterruptedException {
    List<TopicPartition> partitions = List.copyOf(topicIds.keySet());
    Map<TopicPartition, Long> starts = offsets(partitions, start);
    Offsets end = subscription.end();
    Map<TopicPartition, Long> ends = end == null ? Map.of() : offsets(partitions, end);
    return partitions.stream()
        .map(
            id ->
                new KafkaSplit(
                    id.topic(),
                    id.partition(),
                    requireNonNull(starts.get(id)),
                    ends.getOrDefault(id, KafkaSplit.NO_END),
                    topicIds.get(id)))
        .toList();
  }

  private Map<String, TopicDescription> describe() throws IOException, InterruptedException {
    List<String> topics =
        subscription.pattern() == null
            ? subscription.topics()
            : await(admin.listTopics().names()).stream().filter(subscription::includes).toList();
    Map<String, TopicDescription> described = new TreeMap<>();
    List<String> missing = new ArrayList<>();
    for (Map.Entry<String, KafkaFuture<TopicDescription>> topic :
        admin.describeTopics(topics).topicNameValues().entrySet()) {
      try {
        described.put(topic.getKey(), await(topic.getValue()));
      } catch (UnknownTopicOrPartitionException e) {
        missing.add(topic.getKey());
      }
    }
    if (subscription.pattern() == null && !missing.isEmpty()) {
      throw cluster.missing(missing);
    }
    return described;
  }

  private Map<TopicPartition, Long> offsets(List<TopicPartition> partitions, Offsets wanted)
      throws IOException, InterruptedException {
    // The end comes first: a record that arrives between the two questions is then not passed over.
    Map<TopicPartition, Long> offsets =
        list(
            partitions,
            wanted.kind() == Offsets.Kind.EARLIEST ? OffsetSpec.earliest() : OffsetSpec.latest());
    if (wanted.kind() == Offsets.Kind.TIMESTAMP) {
      offsets.putAll(list(partitions, OffsetSpec.forTimestamp(wanted.millis())));
    }
    if (wanted.committedFirst()) {
      await(admin.listConsumerGroupOffsets(group()).partitionsToOffsetAndMetadata())
          .forEach(
              (partition, committed) -> {
                if (committed != null) {
                  offsets.replace(partition, committed.offset());
                }
              });
    }
    return offsets;
  }

  /** Leaves out the partitions that have no such offset. */
  private Map<TopicPartition, Long> list(List<TopicPartition> partitions, OffsetSpec spec)
      throws IOException, InterruptedException {
    boolean uncommitted =
        cluster.property("isolation.level").filter("read_uncommitted"::equals).isPresent();
    ListOffsetsOptions options =
        new ListOffsetsOptions(
            uncommitted ? IsolationLevel.READ_UNCOMMITTED : IsolationLevel.READ_COMMITTED);
    Map<TopicPartition, Long> offsets = new HashMap<>();
    try {
      await(
              admin
                  .listOffsets(partitions.stream().collect(toMap(id -> id, id -> spec)), options)
                  .all())
          .forEach((partition, info) -> offsets.put(partition, info.offset()));
    } catch (UnknownTopicOrPartitionException e) {
      throw new NoAnswer(cluster + " does not serve a partition that it has just listed.");
    }
    offsets.values().removeIf(offset -> offset < 0);
    return offsets;
  }

  private String group() {
    return cluster
        .property(KafkaSource.GROUP)
        .orElseThrow(
            () -> new InvalidJobException("Committed offsets need a group. Call setGroupId()."));
  }

  private <V> V await(Future<V> answer) throws IOException, InterruptedException {
    try {
      return answer.get(StallWatch.PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      throw new NoAnswer(cluster.noAnswer());
    } catch (ExecutionException e) {
      if (e.getCause() instanceof UnknownTopicOrPartitionException unknown) {
        throw unknown;
      }
      throw e.getCause() instanceof RetriableException
          ? new NoAnswer(cluster + " is not ready: " + e.getCause().getMessage())
          : cluster.explain(e);
    }
  }

  @Override
  public void close() {
    Cluster.close(admin);
  }
}
