package io.millrace.operator.resources;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyIngressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyIngressRuleBuilder;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;
import io.millrace.core.job.Protections;
import io.millrace.crds.FlinkJob;
import io.millrace.crds.FlinkJobSpec;
import io.millrace.protocol.kubernetes.PodContract;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The resources of one deployment of a FlinkJob. A bad spec is an {@link InvalidSpecException}. */
public final class JobResources {
  public static final String MAIN_CONTAINER = "flink-main-container";

  /**
   * In the pod that checks a spec, the init container that shows that the TaskManagers' image
   * pulls.
   */
  public static final String IMAGE_PROBE = "taskmanager-image";

  /** How many resources {@link #all} returns. */
  public static final int COUNT = 5;

  private static final String CHECK_RESULT_FILE = "/dev/termination-log";

  private final FlinkJob job;
  private final Release release;
  private final long deployment;
  private final Installation installation;
  private final PodTemplates pods;

  public JobResources(FlinkJob job, Release release) {
    this.job = job;
    this.release = release;
    deployment = release.number();
    installation = release.installation();
    pods = new PodTemplates(job, release);
  }

  /** In the order in which to create them, after the {@link JobSecret}. */
  public List<HasMetadata> all() {
    return List.of(
        networkPolicy(),
        service(),
        disruptionBudget(),
        deployment(Role.JOB_MANAGER),
        deployment(Role.TASK_MANAGER));
  }

  /** Finds the faults that Kubernetes would not. */
  public void validate() {
    FlinkJobSpec spec = release.spec();
    JobSecret.checkSize(spec);
    Protections.refusalOfJob(spec.settings())
        .ifPresent(
            refusal -> {
              throw new InvalidSpecException(refusal);
            });
    PodSpec jobManager = pods.of(Role.JOB_MANAGER).getSpec();
    PodSpec taskManager = pods.of(Role.TASK_MANAGER).getSpec();
    SharedDirectory.check(
        "spec.checkpointing.directory", spec.checkpointDirectory(), jobManager, taskManager);
    SharedDirectory.check(
        "spec.checkpointing.savepointDirectory",
        spec.savepointDirectory(),
        jobManager,
        taskManager);
  }

  /** The JobManager's pod, to run once. Its component keeps it out of the Service. */
  public Pod checkPod() {
    PodTemplateSpec template = pods.of(Role.JOB_MANAGER);
    PodSpec taskManager = pods.of(Role.TASK_MANAGER).getSpec();
    PodSpec pod = template.getSpec();
    pod.setRestartPolicy("Never");
    pod.setTerminationGracePeriodSeconds(1L);
    taskManager.getImagePullSecrets().stream()
        .filter(secret -> !pod.getImagePullSecrets().contains(secret))
        .forEach(pod.getImagePullSecrets()::add);

    Container main = pod.getContainers().get(0);
    main.setStartupProbe(null);
    main.setReadinessProbe(null);
    main.setLivenessProbe(null);
    main.setTerminationMessagePath(CHECK_RESULT_FILE);
    main.getEnv().add(new EnvVar(PodContract.CHECK_RESULT, CHECK_RESULT_FILE, null));
    Container worker = taskManager.getContainers().get(0);
    pod.getInitContainers()
        .add(
            new ContainerBuilder()
                .withName(IMAGE_PROBE)
                .withImage(worker.getImage())
                .withImagePullPolicy(worker.getImagePullPolicy())
                .withCommand("java", "-version")
                .withResources(main.getResources())
                .withSecurityContext(worker.getSecurityContext())
                .build());

    Map<String, String> labels = new TreeMap<>(template.getMetadata().getLabels());
    labels.put(Labels.COMPONENT, Labels.CHECK);
    ObjectMeta metadata = metadata(job, Names.check(job, deployment), labels);
    metadata.setAnnotations(template.getMetadata().getAnnotations());
    return new PodBuilder().withMetadata(metadata).withSpec(pod).build();
  }

  /**
   * All pods may go at once. Any one of them restarts the job, so a budget that let them go in turn
   * would restart it for each, and block a drain for good where their successors find no room.
   */
  private PodDisruptionBudget disruptionBudget() {
    return new PodDisruptionBudgetBuilder()
        .withMetadata(metadata(job, Names.shared(job), Labels.of(job)))
        .withNewSpec()
        .withNewMaxUnavailable("100%")
        .withUnhealthyPodEvictionPolicy("AlwaysAllow")
        .withNewSelector()
        .withMatchLabels(Labels.of(job))
        .addNewMatchExpression()
        .withKey(Labels.COMPONENT)
        .withOperator("In")
        .withValues(Role.JOB_MANAGER.component(), Role.TASK_MANAGER.component())
        .endMatchExpression()
        .endSelector()
        .endSpec()
        .build();
  }

  Deployment deployment(Role role) {
    Map<String, String> labels = Labels.of(job, role, deployment);

    return new DeploymentBuilder()
        .withMetadata(metadata(job, Names.of(job, role), labels))
        .withNewSpec()
        .withReplicas(role == Role.JOB_MANAGER ? 1 : release.launch().taskManagers())
        .withNewStrategy()
        .withType("Recreate")
        .endStrategy()
        .withNewSelector()
        .withMatchLabels(Labels.of(job, role, deployment))
        .endSelector()
        .withTemplate(pods.of(role))
        .endSpec()
        .build();
  }

  private Service service() {
    return new ServiceBuilder()
        .withMetadata(
            metadata(job, Names.of(job, Role.JOB_MANAGER), Labels.of(job, Role.JOB_MANAGER)))
        .withNewSpec()
        .withSelector(Labels.of(job, Role.JOB_MANAGER))
        // TaskManagers redial by themselves, and need not wait for a probe.
        .withPublishNotReadyAddresses(true)
        .addNewPort()
        .withName("bus")
        .withPort(PodContract.JOB_MANAGER_PORT)
        .endPort()
        .endSpec()
        .build();
  }

  private NetworkPolicy networkPolicy() {
    NetworkPolicyIngressRule fromOwnPods =
        new NetworkPolicyIngressRuleBuilder()
            .addNewFrom()
            .withNewPodSelector()
            .withMatchLabels(Labels.of(job))
            .endPodSelector()
            .endFrom()
            .build();
    NetworkPolicyIngressRule fromOperator =
        new NetworkPolicyIngressRuleBuilder()
            .addNewFrom()
            .withNewNamespaceSelector()
            .addToMatchLabels("kubernetes.io/metadata.name", installation.namespace())
            .endNamespaceSelector()
            .withNewPodSelector()
            .withMatchLabels(Labels.ofOperator())
            .endPodSelector()
            .endFrom()
            .addNewPort()
            .withNewPort(PodContract.JOB_MANAGER_PORT)
            .endPort()
            .build();
    // Probes need no rule: a pod's own node always reaches it.
    NetworkPolicyIngressRule fromPrometheus =
        new NetworkPolicyIngressRuleBuilder()
            .addNewFrom()
            .withNewNamespaceSelector()
            .addToMatchLabels(Labels.SCRAPE, "true")
            .endNamespaceSelector()
            .endFrom()
            .addNewPort()
            .withNewPort(PodContract.HEALTH_PORT)
            .endPort()
            .build();
    return new NetworkPolicyBuilder()
        .withMetadata(metadata(job, Names.shared(job), Labels.of(job)))
        .withNewSpec()
        .withNewPodSelector()
        .withMatchLabels(Labels.of(job))
        .endPodSelector()
        .withPolicyTypes("Ingress")
        .withIngress(fromOwnPods, fromOperator, fromPrometheus)
        .endSpec()
        .build();
  }

  static ObjectMeta metadata(FlinkJob job, String name, Map<String, String> labels) {
    return new ObjectMetaBuilder()
        .withNamespace(job.getMetadata().getNamespace())
        .withName(name)
        .withLabels(labels)
        .withOwnerReferences(
            new OwnerReferenceBuilder()
                .withApiVersion(job.getApiVersion())
                .withKind(job.getKind())
                .withName(job.getMetadata().getName())
                .withUid(job.getMetadata().getUid())
                .withController(true)
                .withBlockOwnerDeletion(true)
                .build())
        .build();
  }
}
