package io.millrace.flink.graph;

import io.millrace.core.job.RestartSettings;
import java.util.Map;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.operators.SourceOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;

/** Adds what the engine needs for restarting a Flink job. It reads Flink's keys by itself. */
final class FlinkRestarts {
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
    return factory instanceof SourceOperatorFactory<?> modern && Sources.ends(modern);
  }
}
