package io.millrace.connector.kafka;

import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * What is left to read of a partition. Snapshots hold it, so keep its names.
 *
 * @param end exclusive
 * @param topicId that of the topic which the offsets belong to; null in a snapshot that has none
 */
record KafkaSplit(String topic, int partition, long next, long end, @Nullable String topicId) {
  static final long NO_END = Long.MAX_VALUE;

  TopicPartition id() {
    return new TopicPartition(topic, partition);
  }
}
