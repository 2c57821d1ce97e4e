package io.millrace.operator;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import io.millrace.crds.Deployed;
import io.millrace.crds.FlinkJob;
import io.millrace.crds.FlinkJobStatus;
import io.millrace.operator.decision.Announcements;
import io.millrace.operator.decision.Contact;
import io.millrace.operator.decision.Course;
import io.millrace.operator.decision.Observed;
import io.millrace.operator.decision.Pace;
import io.millrace.operator.decision.Planner;
import io.millrace.operator.decision.Rollout;
import io.millrace.operator.decision.Step;
import io.millrace.operator.decision.TaskManagerCap;
import io.millrace.operator.decision.Verdict;
import io.millrace.operator.resources.Labels;
import io.millrace.operator.resources.Launch;
import io.millrace.operator.resources.Names;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Observes a FlinkJob, takes the steps that its status calls for, and records what follows. Owner
 * references remove a deleted job's resources; the finalizer only gives it a moment to commit.
 */
@ControllerConfiguration(name = "flinkjob", triggerReconcilerOnAllEvents = true)
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 30_000)
final class FlinkJobReconciler implements Reconciler<FlinkJob> {
  private static final String FINALIZER = "millrace.io/commit";
  private static final Duration NEXT_STEP = Duration.ofMillis(10);

  private final ClusterActions cluster;
  private final ReleaseStore releases;
  private final JobManagerLinks links;
  private final TaskManagerCap cap;
  private final OperatorMetrics metrics;

  FlinkJobReconciler(
      ClusterActions cluster,
      ReleaseStore releases,
      JobManagerLinks links,
      TaskManagerCap cap,
      OperatorMetrics metrics) {
    this.cluster = cluster;
    this.releases = releases;
    this.links = links;
    this.cap = cap;
    this.metrics = metrics;
  }

  @Override
  public List<EventSource<?, FlinkJob>> prepareEventSources(EventSourceContext<FlinkJob> context) {
    return List.of(
        watch(Deployment.class, context),
        watch(Service.class, context),
        watch(NetworkPolicy.class, context),
        watch(PodDisruptionBudget.class, context),
        watch(Pod.class, context),
        links);
  }

  @Override
  public UpdateControl<FlinkJob> reconcile(FlinkJob job, Context<FlinkJob> context) {
    UpdateControl<FlinkJob> control = UpdateControl.noUpdate();
    if (context.isPrimaryResourceDeleted()
        || (job.isMarkedForDeletion() && !job.hasFinalizer(FINALIZER))) {
      links.drop(job);
      metrics.forget(job);
      return control;
    }
    return metrics
        .measure(job, () -> round(job, context))
        .map(control::rescheduleAfter)
        .orElse(control);
  }

  /** Returns when to look again, if nothing happens sooner. */
  private Optional<Duration> round(FlinkJob job, Context<FlinkJob> context) {
    Observed seen = observe(job, context);
    if (Planner.needsFinalizer(job, seen) != job.hasFinalizer(FINALIZER)) {
      toggleFinalizer(job, context);
      return Optional.of(NEXT_STEP);
    }
    Planner.Plan plan = Planner.plan(job, seen, cap);
    Verdict obstacle = plan.obstacle();
    for (Step step : plan.steps()) {
      if (step instanceof Step.Tell tell) {
        links.send(job, tell.message());
      } else if (step instanceof Step.Amend amend) {
        obstacle = releases.amend(job, amend.release(), seen.releases()).orElse(obstacle);
      } else {
        obstacle = cluster.take(step, job, seen).orElse(obstacle);
      }
    }

    Rollout rollout =
        new Rollout(job, seen, obstacle, cap, () -> cluster.dryRun(job, releases.draft(job)));
    Course course = rollout.decide();
    Launch launch = course.launch();
    if (launch != null) {
      course = releases.add(job, launch, seen.releases()).map(rollout::blocked).orElse(course);
    }
    FlinkJobStatus before = job.getStatus();
    FlinkJobStatus status = rollout.toStatus(course);
    if (!status.equals(before)
        && (!write(job, status, context) || Pace.callsForSteps(before, status))) {
      return Optional.of(NEXT_STEP);
    }
    return Pace.nextLook(job, status);
  }

  private Observed observe(FlinkJob job, Context<FlinkJob> context) {
    List<HasMetadata> resources = new ArrayList<>(context.getSecondaryResources(Deployment.class));
    resources.addAll(context.getSecondaryResources(Service.class));
    resources.addAll(context.getSecondaryResources(NetworkPolicy.class));
    resources.addAll(context.getSecondaryResources(PodDisruptionBudget.class));
    resources.removeIf(resource -> !Names.areOf(resource, job));
    FlinkJobStatus status = job.getStatus();
    Deployed deployed = status == null ? null : status.deployed();
    Observed seen =
        new Observed(
            resources,
            List.copyOf(context.getSecondaryResources(Pod.class)),
            deployed == null ? Map.of() : releases.read(job),
            new Contact.None(),
            Instant.now());
    return deployed == null ? seen : seen.withContact(links.follow(job, deployed, seen));
  }

  private static void toggleFinalizer(FlinkJob job, Context<FlinkJob> context) {
    if (job.hasFinalizer(FINALIZER)) {
      context.resourceOperations().removeFinalizer(FINALIZER);
    } else {
      context.resourceOperations().addFinalizer(FINALIZER);
    }
  }

  /**
   * Writes only over the version that was decided from. False if the FlinkJob has changed since.
   */
  private boolean write(FlinkJob job, FlinkJobStatus status, Context<FlinkJob> context) {
    FlinkJobStatus before = job.getStatus();
    job.setStatus(status);
    try {
      context.resourceOperations().updatePrimaryStatus(job);
    } catch (KubernetesClientException e) {
      if (!Refusals.isRace(e)) {
        throw e;
      }
      return false;
    }
    Announcements.between(before, status)
        .forEach(verdict -> cluster.announce(job, verdict, Instant.now()));
    return true;
  }

  /** Maps by label rather than by owner, to see the pods, and what a deleted namesake has left. */
  private static <R extends HasMetadata> EventSource<R, FlinkJob> watch(
      Class<R> type, EventSourceContext<FlinkJob> context) {
    return new InformerEventSource<>(
        InformerEventSourceConfiguration.from(type, FlinkJob.class)
            .withNamespacesInheritedFromController()
            .withLabelSelector(Labels.SELECTOR + "," + Labels.INSTANCE)
            .withSecondaryToPrimaryMapper(
                resource ->
                    Set.of(
                        new ResourceID(
                            resource.getMetadata().getLabels().get(Labels.INSTANCE),
                            resource.getMetadata().getNamespace())))
            .build(),
        context);
  }
}
