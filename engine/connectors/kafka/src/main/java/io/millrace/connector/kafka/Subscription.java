package io.millrace.connector.kafka;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a source reads.
 *
 * @param topics empty if there is a pattern
 * @param end null for a source that never ends
 */
record Subscription(
    List<String> topics,
    @Nullable Pattern pattern,
    Offsets start,
    @Nullable Offsets end,
    Duration discoveryInterval,
    boolean skipsLostOffsets)
    implements Serializable {

  /** What a resume compares. Snapshots hold it, so keep its names. */
  record Extent(boolean bounded, @Nullable String pattern) {}

  Extent extent() {
    return new Extent(end != null, pattern == null ? null : pattern.pattern());
  }

  boolean includes(String topic) {
    return pattern == null ? topics.contains(topic) : pattern.matcher(topic).matches();
  }
}
