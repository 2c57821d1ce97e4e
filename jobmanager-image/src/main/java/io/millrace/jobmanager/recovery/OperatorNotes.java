package io.millrace.jobmanager.recovery;

import io.millrace.core.jobgraph.ChainedOperator;
import io.millrace.core.jobgraph.JobGraph;
import io.millrace.core.jobgraph.JobVertex;
import io.millrace.core.jobgraph.OperatorId;
import io.millrace.core.spi.StateDeclaration;
import io.millrace.jobmanager.snapshot.OperatorSnapshot;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What sources read and sinks write to, in their own words, and the arguments that made them so.
 * They go into each snapshot among the operator's declarations, for the next start to compare.
 */
public record OperatorNotes(Map<OperatorId, String> notes) {
  private static final String NOTE = "#note";
  private static final String ARGUMENTS = "#arguments";

  /** The job as its snapshots are to declare it. */
  public JobGraph addTo(JobGraph job) {
    List<JobVertex> vertices =
        job.vertices().stream()
            .map(
                vertex ->
                    new JobVertex(
                        vertex.id(),
                        vertex.name(),
                        vertex.parallelism(),
                        vertex.slotSharingGroup(),
                        vertex.operators().stream().map(it -> addTo(it, job.invocation())).toList(),
                        vertex.inputs(),
                        vertex.producedDataSets()))
            .toList();
    return new JobGraph(job.id(), job.name(), vertices, job.configuration(), job.invocation());
  }

  private ChainedOperator addTo(ChainedOperator operator, String invocation) {
    String note = notes.get(operator.id());
    if (note == null) {
      return operator;
    }
    Stream<StateDeclaration> added =
        Stream.of(
            new StateDeclaration(NOTE, StateDeclaration.Scope.OPAQUE, note),
            new StateDeclaration(ARGUMENTS, StateDeclaration.Scope.OPAQUE, invocation));
    return new ChainedOperator(
        operator.id(),
        operator.name(),
        operator.maxParallelism(),
        operator.input(),
        operator.factory(),
        operator.coordinated(),
        Stream.concat(operator.states().stream(), added).toList());
  }

  static boolean isNote(StateDeclaration declared) {
    return declared.scope() == StateDeclaration.Scope.OPAQUE
        && (declared.name().equals(NOTE) || declared.name().equals(ARGUMENTS));
  }

  static @Nullable String noteOf(OperatorSnapshot stored) {
    return find(stored, NOTE);
  }

  static boolean hadOtherArguments(OperatorSnapshot stored, JobGraph job) {
    String before = find(stored, ARGUMENTS);
    return before != null && !before.equals(job.invocation());
  }

  private static @Nullable String find(OperatorSnapshot stored, String name) {
    return stored.states().stream()
        .filter(declared -> isNote(declared) && declared.name().equals(name))
        .map(StateDeclaration::form)
        .findFirst()
        .orElse(null);
  }
}
