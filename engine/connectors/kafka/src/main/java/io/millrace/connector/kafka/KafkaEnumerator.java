package io.millrace.connector.kafka;

import io.millrace.api.InvalidJobException;
import io.millrace.api.source.SplitEnumerator;
import io.millrace.api.source.SplitEnumeratorContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds partitions, and hands each to one reader, which keeps it. */
final class KafkaEnumerator implements SplitEnumerator<KafkaSplit, KafkaEnumerator.State> {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaEnumerator.class);

  /**
   * Snapshots hold it, so keep its names.
   *
   * @param partitions how many have been found of each topic whose id is not known
   * @param topics null, like the extent, in a snapshot that has no ids
   */
  record State(
      Map<String, Integer> partitions,
      List<KafkaSplit> unassigned,
      @Nullable List<KnownTopics.Topic> topics,
      Subscription.@Nullable Extent extent) {
    static State of(KnownTopics known, List<KafkaSplit> unassigned, Subscription subscription) {
      return new State(
          known.unidentified(), List.copyOf(unassigned), known.topics(), subscription.extent());
    }

    /** Without the topics that the job has since given up. */
    KnownTopics known(Subscription subscription) {
      KnownTopics known = new KnownTopics(topics == null ? List.of() : topics, partitions);
      known.retain(subscription::includes);
      return known;
    }
  }

  private final ClientSettings settings;
  private final Subscription subscription;
  private final SplitEnumeratorContext<KafkaSplit> context;
  private final boolean restored;
  private KnownTopics known = new KnownTopics(List.of(), Map.of());
  private final List<KafkaSplit> unassigned = new ArrayList<>();
  private final Set<Integer> readers = new HashSet<>();
  private final ExecutorService discovery =
      Executors.newSingleThreadExecutor(Threads.daemon("kafka-discovery"));

  KafkaEnumerator(
      ClientSettings settings,
      Subscription subscription,
      SplitEnumeratorContext<KafkaSplit> context,
      @Nullable State state) {
    this.settings = settings;
    this.subscription = subscription;
    this.context = context;
    restored = state != null;
    if (state != null) {
      known = state.known(subscription);
      unassigned.addAll(state.unassigned());
      unassigned.removeIf(split -> !subscription.includes(split.topic()));
    }
  }

  /** Only a first start waits for the cluster, so that a restart does not depend on it. */
  @Override
  public void start() throws IOException, InterruptedException {
    Cluster cluster = settings.resolve();
    if (!restored) {
      findFirst(cluster);
      // Or else a restart would look up latest() again, and skip what has come in between.
      context.keepAsBeginning(state());
    }
    if (subscription.end() == null) {
      KnownTopics first = known;
      discovery.execute(() -> discover(cluster, first));
    }
  }

  private void findFirst(Cluster cluster) throws IOException, InterruptedException {
    try (PartitionFinder finder = new PartitionFinder(cluster, subscription)) {
      add(finder.find(known, subscription.start(), any -> true));
    } catch (PartitionFinder.NoAnswer e) {
      LOG.warn("{}", e.getMessage());
      throw new IOException(e.getMessage());
    }
    if (known.isEmpty()) {
      String none = "%s has no topic that matches %s.".formatted(cluster, subscription.pattern());
      if (subscription.end() != null) {
        throw new InvalidJobException(none);
      }
      LOG.warn("{} The source waits for one.", none);
    }
  }

  private void discover(Cluster cluster, KnownTopics first) {
    try {
      if (!restored) {
        Thread.sleep(subscription.discoveryInterval().toMillis());
      }
      try (PartitionFinder finder = new PartitionFinder(cluster, subscription)) {
        KnownTopics soFar = first;
        while (true) {
          soFar = discoverOnce(finder, soFar);
          Thread.sleep(subscription.discoveryInterval().toMillis());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt(); // Closed.
    } catch (IOException e) {
      fail(new UncheckedIOException(e));
    } catch (RuntimeException e) {
      fail(e);
    }
  }

  private KnownTopics discoverOnce(PartitionFinder finder, KnownTopics soFar)
      throws IOException, InterruptedException {
    try {
      // All that a new partition holds was written since the job started.
      PartitionFinder.Found found = finder.find(soFar, Offsets.earliest(), any -> true);
      context.runInCoordinatorThread(() -> add(found));
      return found.known();
    } catch (PartitionFinder.NoAnswer e) {
      LOG.info("The search for new partitions is put off. {}", e.getMessage());
      return soFar;
    }
  }

  private void fail(RuntimeException failure) {
    context.runInCoordinatorThread(
        () -> {
          throw failure;
        });
  }

  private void add(PartitionFinder.Found found) {
    known = found.known();
    unassigned.addAll(found.splits());
    for (int reader : readers) {
      List<KafkaSplit> own = takeSplitsOf(reader);
      if (!own.isEmpty()) {
        context.assignSplits(own, reader);
      }
    }
  }

  /** Even an empty list is sent: it tells the reader not to hold back event time. */
  @Override
  public void addReader(int subtask) {
    readers.add(subtask);
    context.assignSplits(takeSplitsOf(subtask), subtask);
    if (subscription.end() != null) {
      context.signalNoMoreSplits(subtask);
    }
  }

  private List<KafkaSplit> takeSplitsOf(int subtask) {
    List<KafkaSplit> own = unassigned.stream().filter(split -> owner(split) == subtask).toList();
    unassigned.removeIf(split -> owner(split) == subtask);
    return own;
  }

  /** A topic's partitions go round the readers, and each topic starts at another. */
  private int owner(KafkaSplit split) {
    return Math.floorMod(
        (long) split.topic().hashCode() + split.partition(), context.currentParallelism());
  }

  @Override
  public void addSplitsBack(List<KafkaSplit> splits, int subtask) {
    readers.remove(subtask);
    unassigned.addAll(splits);
  }

  @Override
  public State snapshotState(long checkpointId) {
    return state();
  }

  private State state() {
    return State.of(known, unassigned, subscription);
  }

  @Override
  public void close() {
    discovery.shutdownNow();
  }
}
