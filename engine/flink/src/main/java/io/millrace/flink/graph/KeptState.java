package io.millrace.flink.graph;

import java.util.stream.Stream;
import org.apache.flink.api.connector.sink2.SupportsWriterState;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorV2;
import org.apache.flink.streaming.api.operators.AbstractUdfStreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.operators.UdfStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.co.CoBroadcastWithNonKeyedOperator;
import org.apache.flink.streaming.runtime.operators.sink.SinkWriterOperatorFactory;
import org.apache.flink.table.runtime.operators.CodeGenOperatorFactory;

/**
 * Tells whether a Flink job may keep state beyond its sources' positions. Flink's operators make
 * their state as they run, so this goes by which of them can.
 */
final class KeptState {
  private KeptState() {}

  static boolean isIn(StreamGraph graph, ClassLoader userCode) {
    return graph.getStreamNodes().stream()
        .filter(node -> !node.getInEdges().isEmpty())
        .anyMatch(node -> isIn(node, userCode));
  }

  private static boolean isIn(StreamNode node, ClassLoader userCode) {
    StreamOperatorFactory<?> factory = node.getOperatorFactory();
    if (node.getStateKeySerializer() != null) {
      return true;
    }
    if (factory instanceof SinkWriterOperatorFactory<?, ?> writer) {
      return writer.getSink() instanceof SupportsWriterState;
    }
    if (factory instanceof UdfStreamOperatorFactory<?> udf
        && isCheckpointed(udf.getUserFunction())) {
      return true;
    }
    // SQL's generated operators project, filter and convert.
    return !(factory instanceof CodeGenOperatorFactory)
        && hasOwnState(factory.getStreamOperatorClass(userCode));
  }

  @SuppressWarnings("deprecation") // Flink still calls it.
  private static boolean isCheckpointed(Object function) {
    return function instanceof CheckpointedFunction
        || function instanceof org.apache.flink.streaming.api.checkpoint.ListCheckpointed;
  }

  /** An operator of the job's own can reach the state backend from any of its methods. */
  private static boolean hasOwnState(Class<?> operator) {
    if (!operator.getName().startsWith("org.apache.flink.")
        || CoBroadcastWithNonKeyedOperator.class.isAssignableFrom(operator)) {
      return true;
    }
    try {
      Class<?> restorer =
          operator
              .getMethod("initializeState", StateInitializationContext.class)
              .getDeclaringClass();
      return Stream.of(
              AbstractStreamOperator.class,
              AbstractStreamOperatorV2.class,
              AbstractUdfStreamOperator.class)
          .noneMatch(restorer::equals);
    } catch (NoSuchMethodException e) {
      return true; // It extends none of Flink's operators.
    }
  }
}
