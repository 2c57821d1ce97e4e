package io.millrace.flink.graph;

import io.millrace.core.job.RestartSettings;
import java.lang.reflect.Field;
import java.util.Map;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.operators.SourceOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;

/** Adds what the engine needs for restarting a Flink job. It reads Flink's keys by itself. */
final class FlinkRestarts {
  /** Flink's users write a sequence up to about Long.MAX_VALUE to mean an endless one. */
  private static final double ENDLESS = Long.MAX_VALUE / 2.0;

  private FlinkRestarts() {}

  /** As in Flink: without checkpoints, a restart would repeat what the sinks have written. */
  static void translate(Configuration given, Map<String, String> settings) {
    if (!CheckpointingOptions.isCheckpointingEnabled(given)
        && RestartSettings.typeOf(settings) == RestartSettings.Type.DEFAULT) {
      settings.put(RestartSettings.TYPE.key(), "none");
    }
  }

  static void noteWhetherBounded(StreamGraph graph, Map<String, String> settings) {
    boolean bounded =
        graph.getSourceIDs().stream()
            .allMatch(id -> ends(graph.getStreamNode(id).getOperatorFactory()));
    settings.putIfAbsent(RestartSettings.BOUNDED.key(), String.valueOf(bounded));
  }

  /** Nothing says whether a SourceFunction ends, so it is taken not to. */
  private static boolean ends(StreamOperatorFactory<?> factory) {
    if (!(factory instanceof SourceOperatorFactory<?> modern)
        || modern.getBoundedness() != Boundedness.BOUNDED) {
      return false;
    }
    Object source = hidden(SourceOperatorFactory.class, "source", modern);
    if (source instanceof DataGeneratorSource<?>) {
      source = hidden(DataGeneratorSource.class, "numberSource", source);
    }
    return !(source instanceof NumberSequenceSource numbers)
        || (double) numbers.getTo() - (double) numbers.getFrom() < ENDLESS;
  }

  private static Object hidden(Class<?> type, String name, Object owner) {
    try {
      Field field = type.getDeclaredField(name);
      field.setAccessible(true);
      return field.get(owner);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This Flink has no field " + name + " in " + type, e);
    }
  }
}
