package io.millrace.connector.kafka;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Where a transaction's records lie. Kafka keeps them there even if it aborts the transaction.
 * Snapshots hold it, so keep its names.
 *
 * @param checksum tells these records from those of a topic that was made anew
 */
record Placement(List<Runs> partitions, long count, long checksum) {
  /** Keeps a checkpoint small. Each run is at least one of the producer's batches. */
  static final int MAX_RUNS = 50_000;

  /**
   * The records of one partition, between which those of other producers lie.
   *
   * @param bounds for each run, its first offset and the one behind its last
   */
  record Runs(String topic, int partition, List<Long> bounds) {
    TopicPartition id() {
      return new TopicPartition(topic, partition);
    }

    long first() {
      return bounds.get(0);
    }

    long end() {
      return bounds.get(bounds.size() - 1);
    }

    boolean contains(long offset) {
      int found = Collections.binarySearch(bounds, offset);
      return (found >= 0 ? found : -found - 2) % 2 == 0;
    }
  }

  static long checksumOf(long timestamp, int keySize, int valueSize) {
    return timestamp + 31L * keySize + 961L * valueSize;
  }

  /** Follows the brokers' answers, which come on a producer's thread. */
  static final class Recorder {
    private final Map<TopicPartition, Runs> partitions = new LinkedHashMap<>();
    private @Nullable Runs latest;
    private int runs;
    private long count;
    private long checksum;

    synchronized void add(RecordMetadata written) {
      if (!written.hasOffset() || runs > MAX_RUNS) {
        return;
      }
      List<Long> bounds = runsOf(written).bounds();
      int last = bounds.size() - 1;
      if (last > 0 && bounds.get(last) == written.offset()) {
        bounds.set(last, written.offset() + 1);
      } else if (last < 0 || bounds.get(last) < written.offset()) {
        bounds.add(written.offset());
        bounds.add(written.offset() + 1);
        runs++;
      } else {
        return; // The partition was truncated.
      }
      count++;
      checksum +=
          checksumOf(
              written.timestamp(), written.serializedKeySize(), written.serializedValueSize());
    }

    private Runs runsOf(RecordMetadata written) {
      Runs own = latest;
      if (own == null
          || own.partition() != written.partition()
          || !own.topic().equals(written.topic())) {
        own =
            partitions.computeIfAbsent(
                new TopicPartition(written.topic(), written.partition()),
                id -> new Runs(id.topic(), id.partition(), new ArrayList<>()));
        latest = own;
      }
      return own;
    }

    /** Begins again. Returns null unless it has the place of each record that was {@code sent}. */
    synchronized @Nullable Placement take(long sent) {
      Placement all =
          count == sent ? new Placement(List.copyOf(partitions.values()), count, checksum) : null;
      partitions.clear();
      latest = null;
      runs = 0;
      count = 0;
      checksum = 0;
      return all;
    }
  }
}
