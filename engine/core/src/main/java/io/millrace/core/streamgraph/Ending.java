package io.millrace.core.streamgraph;

import io.millrace.api.internal.Operation;
import io.millrace.api.internal.Pipeline;
import io.millrace.api.source.Boundedness;
import java.util.List;

/** Whether a job ends by itself, as far as its sources tell. */
public enum Ending {
  CERTAIN,
  /** One of Flink's {@code SourceFunction}s does not say. */
  UNKNOWN,
  NEVER;

  public static Ending of(Pipeline pipeline) {
    boolean endless =
        pipeline.transformations().stream()
            .flatMap(operator -> operator.inputs().stream())
            .flatMap(List::stream)
            .anyMatch(
                input ->
                    input.producer().operation() instanceof Operation.FromSource from
                        && from.source().getBoundedness() != Boundedness.BOUNDED);
    return endless ? NEVER : CERTAIN;
  }
}
