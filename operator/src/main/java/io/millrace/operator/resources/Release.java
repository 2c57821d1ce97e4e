package io.millrace.operator.resources;

import io.millrace.crds.FlinkJobSpec;
import io.millrace.protocol.kubernetes.JobDefinition;

/**
 * All that a launch's pods are made from. It is kept, so that they can be made again whatever the
 * spec and the operator's version are by then.
 */
public record Release(Launch launch, FlinkJobSpec spec, Installation installation, String token) {
  public long number() {
    return launch.number();
  }

  public boolean isDurable() {
    return spec.checkpointDirectory() != null;
  }

  /** With a spec that the same pods serve. */
  public Release serving(FlinkJobSpec adopted) {
    return new Release(launch, adopted, installation, token);
  }

  /** Once its job has run, there is a log, and that has the initial savepoint. */
  public Release afterItsStart() {
    JobDefinition.Takeover was = launch.takeover();
    return new Release(
        new Launch(
            launch.number(),
            launch.copyOf(),
            launch.parallelism(),
            launch.taskManagers(),
            new JobDefinition.Takeover(
                null, was.afresh(), was.lastGood(), was.rollback(), /* hasLog= */ true)),
        spec,
        installation,
        token);
  }

  @Override
  public String toString() {
    return "Release " + number();
  }
}
