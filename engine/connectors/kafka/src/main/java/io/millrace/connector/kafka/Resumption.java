package io.millrace.connector.kafka;

import io.millrace.api.source.InputChangedException;
import io.millrace.connector.kafka.KafkaEnumerator.State;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Compares a source's snapshot with what the program names and the cluster has, before a start. */
record Resumption(ClientSettings settings, Subscription subscription) {

  /** Returns the state with the partitions that are new, to be read from their start. */
  State of(State stored, boolean finished) throws IOException, InterruptedException {
    Subscription.Extent extent = subscription.extent();
    if (stored.extent() != null && stored.extent().bounded() != extent.bounded()) {
      throw new InputChangedException(
          extent.bounded()
              ? "The Kafka source had no end, and now has one from setBounded()."
              : "The Kafka source had an end from setBounded(), and now has none.");
    }
    KnownTopics known = stored.known(subscription);
    PartitionFinder.Found found;
    try {
      found = find(known, stored);
    } catch (IOException e) {
      if (extent.bounded() && namesMore(known, stored)) {
        throw e;
      }
      return stored; // The running job waits for the cluster, and compares the ids then.
    }
    List<KafkaSplit> added = found.splits();
    if (finished && !added.isEmpty()) {
      throw new InputChangedException(
          "The Kafka source has ended, and did not read topic '%s'."
              .formatted(added.get(0).topic()));
    }
    return State.of(
        found.known(),
        Stream.concat(stored.unassigned().stream(), added.stream()).toList(),
        subscription);
  }

  /**
   * A job that has finished is not run again, so it must not be taken to have read later records.
   */
  void checkNothingIsNew(State stored) throws IOException, InterruptedException {
    KnownTopics read = stored.known(subscription);
    try (PartitionFinder finder = new PartitionFinder(settings.resolve(), subscription)) {
      KnownTopics none = new KnownTopics(List.of(), Map.of());
      for (KnownTopics.Topic now :
          finder.find(none, Offsets.earliest(), any -> true).known().topics()) {
        if (now.ends() > 0 && !read.covers(now)) {
          throw new InputChangedException(
              "Topic '%s' has records that the job is not known to have read."
                  .formatted(now.name()));
        }
      }
    }
  }

  private PartitionFinder.Found find(KnownTopics known, State stored)
      throws IOException, InterruptedException {
    boolean takesNewTopics = subscription.end() == null || namesMore(known, stored);
    try (PartitionFinder finder = new PartitionFinder(settings.resolve(), subscription)) {
      return finder.find(known, Offsets.earliest(), name -> takesNewTopics || known.hasName(name));
    }
  }

  /** Whether the program may name a topic that it did not name before. */
  private boolean namesMore(KnownTopics known, State stored) {
    return subscription.pattern() == null
        ? !subscription.topics().stream().allMatch(known::hasName)
        : !subscription.extent().equals(stored.extent());
  }
}
