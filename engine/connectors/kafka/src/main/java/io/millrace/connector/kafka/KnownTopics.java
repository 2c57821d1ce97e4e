package io.millrace.connector.kafka;

import io.millrace.api.source.InputChangedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The topics whose partitions a source has handed out. A topic that is deleted and made anew is
 * another topic. None is forgotten, since a broker that lags may list it once more.
 */
final class KnownTopics {
  private static final Logger LOG = LoggerFactory.getLogger(KnownTopics.class);

  /**
   * Snapshots hold it, so keep its names.
   *
   * @param ends the sum of the offsets at which a bounded source ends in it; otherwise 0
   */
  record Topic(String name, String id, String clusterId, int partitions, long ends) {}

  private final List<Topic> topics;

  /** The partition counts of a snapshot that has no ids, until the cluster has given those. */
  private final Map<String, Integer> unidentified;

  KnownTopics(List<Topic> topics, Map<String, Integer> unidentified) {
    this.topics = new ArrayList<>(topics);
    this.unidentified = new HashMap<>(unidentified);
  }

  /** Whether a stored id stands for whichever topic has the name. Kafka before 2.8 has no ids. */
  static boolean fitsAny(@Nullable String topicId) {
    return topicId == null || topicId.equals(Uuid.ZERO_UUID.toString());
  }

  KnownTopics copy() {
    return new KnownTopics(topics, unidentified);
  }

  List<Topic> topics() {
    return List.copyOf(topics);
  }

  Map<String, Integer> unidentified() {
    return Map.copyOf(unidentified);
  }

  boolean isEmpty() {
    return topics.isEmpty() && unidentified.isEmpty();
  }

  boolean hasName(String name) {
    return unidentified.containsKey(name) || topics.stream().anyMatch(it -> it.name().equals(name));
  }

  void retain(Predicate<String> names) {
    topics.removeIf(topic -> !names.test(topic.name()));
    unidentified.keySet().removeIf(names.negate());
  }

  /** An unidentified topic that the cluster does not list is not the one that it may list later. */
  void forgetUnidentifiedExcept(Set<String> listed) {
    unidentified.keySet().retainAll(listed);
  }

  /**
   * Takes in a topic as the cluster lists it, and returns how many of its partitions were known.
   */
  int learn(Topic now) {
    List<Topic> namesakes = topics.stream().filter(it -> it.name().equals(now.name())).toList();
    Topic same =
        namesakes.stream()
            .filter(it -> it.id().equals(now.id()) || fitsAny(it.id()))
            .findAny()
            .orElse(null);
    if (same == null && !namesakes.isEmpty()) {
      checkMadeAnew(namesakes.get(namesakes.size() - 1), now);
    }
    int known = same == null ? unidentified.getOrDefault(now.name(), 0) : same.partitions();
    unidentified.remove(now.name());
    topics.remove(same);
    topics.add(
        new Topic(
            now.name(),
            now.id(),
            now.clusterId(),
            Math.max(known, now.partitions()),
            same == null ? 0 : same.ends()));
    return known;
  }

  /** Notes where a bounded source ends in one more partition. */
  void addEnd(KafkaSplit split) {
    topics.replaceAll(
        it ->
            it.name().equals(split.topic()) && it.id().equals(split.topicId())
                ? new Topic(
                    it.name(), it.id(), it.clusterId(), it.partitions(), it.ends() + split.end())
                : it);
  }

  /** Whether a bounded source was to read this very topic up to where it ends now. */
  boolean covers(Topic now) {
    return topics.stream()
        .anyMatch(
            it ->
                it.name().equals(now.name())
                    && it.id().equals(now.id())
                    && it.ends() >= now.ends());
  }

  /**
   * Another cluster's topic may be a mirror, so neither its start nor the offsets would be right.
   */
  private static void checkMadeAnew(Topic before, Topic now) {
    if (!before.clusterId().equals(now.clusterId())) {
      throw new InputChangedException(
          "The job's offsets in topic '%s' are those of Kafka cluster %s, and its brokers are of cluster %s."
              .formatted(now.name(), before.clusterId(), now.clusterId()));
    }
    LOG.warn(
        "Topic '{}' was deleted and made anew. The job gives up its offsets in the old one.",
        now.name());
  }
}
