package io.millrace.operator.decision;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.millrace.operator.resources.Release;
import io.millrace.protocol.kubernetes.FromOperator;
import java.util.List;

/** Something to do for a job. Each may be taken any number of times. */
public sealed interface Step {
  record Delete(List<HasMetadata> resources) implements Step {}

  /** Create those of a deployment's resources that do not exist. */
  record CreateMissing(Release release) implements Step {}

  /** Put this in the job's Secret, in place of the release with its number. */
  record Amend(Release release) implements Step {}

  record StartCheck(Release release) implements Step {}

  /** Say whether a pod is to be the first to go when its Deployment shrinks. */
  record MarkSpare(Pod pod, boolean spare) implements Step {
    public static final String ANNOTATION = "controller.kubernetes.io/pod-deletion-cost";
    public static final String COST = "-1000";
  }

  record Scale(Deployment deployment, int replicas) implements Step {}

  /** Delete a pod that would not heed a request to stop. */
  record Replace(Pod pod) implements Step {}

  record Tell(FromOperator message) implements Step {}
}
