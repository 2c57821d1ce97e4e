package io.millrace.operator.resources;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.millrace.crds.FlinkJob;
import io.millrace.protocol.kubernetes.PodContract;

/**
 * Tells what someone has edited since the operator made it. It goes by Kubernetes' own counters
 * where there are any, since defaults and admission webhooks change a resource as it is made.
 */
public final class Drift {
  private static final String TEMPLATE_REVISION = "deployment.kubernetes.io/revision";

  private Drift() {}

  /** For a Deployment it is about the template of its pods, and not their number. */
  public static boolean isEdited(HasMetadata resource, FlinkJob job) {
    if (resource instanceof Deployment) {
      return !resource
          .getMetadata()
          .getAnnotations()
          .getOrDefault(TEMPLATE_REVISION, "1")
          .equals("1");
    }
    if (resource instanceof Service service) {
      return !leadsToJobManager(service, job);
    }
    Long generation = resource.getMetadata().getGeneration();
    return generation != null && generation > 1;
  }

  /** A Service has no generation. */
  private static boolean leadsToJobManager(Service service, FlinkJob job) {
    IntOrString bus = new IntOrString(PodContract.JOB_MANAGER_PORT);
    return service.getSpec().getSelector().equals(Labels.of(job, Role.JOB_MANAGER))
        && service.getSpec().getPorts().stream()
            .anyMatch(
                port ->
                    port.getPort() == PodContract.JOB_MANAGER_PORT
                        && (port.getTargetPort() == null || port.getTargetPort().equals(bus)));
  }
}
