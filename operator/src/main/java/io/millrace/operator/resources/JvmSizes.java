package io.millrace.operator.resources;

import java.util.ArrayList;
import java.util.List;

/**
 * Divides a container's memory limit. The JVM could size its heap from the cgroup, but it would
 * then allow as much again for direct buffers.
 */
record JvmSizes(long heapMiB, long directMiB) {
  /** The least for metaspace, compiled code, thread stacks and the collector. */
  static final long OWN_MIB = 128;

  /** Flink's classes, and above all its SQL planner, take more. */
  static final long OWN_WITH_FLINK_MIB = 256;

  private static final long MAX_DIRECT_MIB = 1024;

  static JvmSizes within(long limitMiB, long ownMiB) {
    long direct = Math.min(limitMiB / 8, MAX_DIRECT_MIB);
    long overhead = Math.max(limitMiB / 8, ownMiB);
    return new JvmSizes(limitMiB - direct - overhead, direct);
  }

  /**
   * RocksDB takes half as much as the heap, and a tenth of the two's share is left for its threads.
   */
  JvmSizes besideRocksDb() {
    return new JvmSizes(heapMiB * 3 / 5, directMiB);
  }

  /**
   * The heap's size is given as a bound on the JVM's own choice, so that a person's {@code -Xmx} or
   * {@code -Xms} wins wherever it is set. What their other options size is left to those.
   */
  List<String> optionsBeside(String theirs) {
    List<String> options = new ArrayList<>();
    if (!theirs.contains("-XX:MaxRAM")) {
      options.add("-XX:MaxRAMPercentage=100 -XX:ErgoHeapSizeLimit=%dm".formatted(heapMiB));
    }
    if (!theirs.contains("-XX:MaxDirectMemorySize")) {
      options.add("-XX:MaxDirectMemorySize=%dm".formatted(directMiB));
    }
    return options;
  }
}
