package io.millrace.operator.decision;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.millrace.core.job.JobStatus;
import io.millrace.crds.Deployed;
import io.millrace.crds.FlinkJob;
import io.millrace.crds.FlinkJobStatus;
import io.millrace.crds.JobState;
import io.millrace.crds.TaskManagerSpec;
import io.millrace.crds.Upgrade;
import io.millrace.operator.resources.Drift;
import io.millrace.operator.resources.JobResources;
import io.millrace.operator.resources.Labels;
import io.millrace.operator.resources.Release;
import io.millrace.operator.resources.Role;
import io.millrace.protocol.kubernetes.FromOperator;
import io.millrace.protocol.kubernetes.ToOperator;
import io.millrace.protocol.kubernetes.ToOperator.JobReport;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides the next steps from what the status has already recorded, so that an operator that is
 * killed at any point goes on where it was.
 */
public final class Planner {
  /** A TaskManager that works dials again within a second of losing its link. */
  private static final Duration HANG = Duration.ofSeconds(10);

  private final FlinkJob job;
  private final FlinkJobStatus status;
  private final Deployed deployed;
  private final Observed seen;
  private final List<Step> steps = new ArrayList<>();
  private @Nullable Verdict obstacle;

  /** The obstacle is why a step that the job needs is not among them. */
  public record Plan(List<Step> steps, @Nullable Verdict obstacle) {}

  private Planner(FlinkJob job, FlinkJobStatus status, Deployed deployed, Observed seen) {
    this.job = job;
    this.status = status;
    this.deployed = deployed;
    this.seen = seen;
  }

  public static Plan plan(FlinkJob job, Observed seen, TaskManagerCap cap) {
    FlinkJobStatus status = job.getStatus();
    Deployed deployed = status == null ? null : status.deployed();
    if (status == null || deployed == null) {
      return new Plan(List.of(), null);
    }
    Planner planner = new Planner(job, status, deployed, seen);
    planner.tell();
    if (!job.isMarkedForDeletion()) {
      planner.amend();
      planner.check();
      planner.deploy(cap);
    }
    return new Plan(List.copyOf(planner.steps), planner.obstacle);
  }

  /** Whether a deletion should wait for the job to commit. It is held no longer than that needs. */
  public static boolean needsFinalizer(FlinkJob job, Observed seen) {
    return Optional.ofNullable(job.getStatus())
        .map(FlinkJobStatus::deployed)
        .filter(deployed -> deployed.state().isLive())
        .flatMap(seen::release)
        .filter(Release::isDurable)
        .isPresent();
  }

  private void tell() {
    JobReport report =
        seen.report(deployed).filter(heard -> !heard.status().isTerminal()).orElse(null);
    if (report == null) {
      return;
    }
    if (deployed.state().hasEnded()) {
      JobStatus end = deployed.state() == JobState.FINISHED ? JobStatus.FINISHED : JobStatus.FAILED;
      steps.add(
          new Step.Tell(
              new FromOperator.AlreadyEnded(
                  deployed.number(), end, Conditions.verdict(status).message())));
      return;
    }
    ToOperator.Scale scale = report.scale();
    if (scale != null && scale.asked() != deployed.revision().parallelism()) {
      steps.add(
          new Step.Tell(
              new FromOperator.Rescale(deployed.number(), deployed.revision().parallelism())));
    }
    Savepoints.due(job, status, deployed, seen)
        .forEach(request -> steps.add(new Step.Tell(request)));
  }

  /** Keeps the release up with the status, so that the next edit is told from earlier ones. */
  private void amend() {
    Release stored = seen.release(deployed).orElse(null);
    if (stored == null) {
      return;
    }
    Release amended = stored;
    String adopted = deployed.revision().startDigest();
    if (adopted.equals(Specs.revision(job.getSpec()).startDigest())
        && !adopted.equals(Specs.revision(stored.spec()).startDigest())) {
      amended = amended.serving(job.getSpec());
    }
    if (stored.isDurable() && deployed.state().isLive()) {
      amended = amended.afterItsStart();
    }
    if (!amended.equals(stored)) {
      steps.add(new Step.Amend(amended));
    }
  }

  private void check() {
    Upgrade upgrade = status.upgrade();
    long wanted =
        upgrade != null && upgrade.phase() == Upgrade.Phase.CHECKING ? upgrade.number() : 0;
    delete(seen.pods().stream().filter(pod -> Labels.isCheck(pod) && !Observed.isOf(wanted, pod)));
    Release release = seen.releases().get(wanted);
    if (upgrade != null && release != null && seen.checkPod(upgrade).isEmpty()) {
      steps.add(new Step.StartCheck(release));
    }
  }

  private void deploy(TaskManagerCap cap) {
    boolean suspended = deployed.state() == JobState.SUSPENDED;
    List<HasMetadata> obsolete =
        seen.resources().stream()
            .filter(
                resource ->
                    Observed.isOfAnother(deployed, resource)
                        || !resource.hasOwnerReferenceFor(job)
                        || needsRepair(resource)
                        || (suspended && resource instanceof Deployment))
            .toList();
    delete(obsolete.stream());
    Release release = seen.release(deployed).orElse(null);
    if (!obsolete.isEmpty() || suspended) {
      return;
    }
    if (release != null
        && seen.resources().size() < JobResources.COUNT
        && seen.podsInTheWay(deployed).isEmpty()) {
      steps.add(new Step.CreateMissing(release));
    }
    seen.taskManagers(deployed).ifPresent(taskManagers -> size(taskManagers, release, cap));
    if (!deployed.state().hasEnded()) {
      seen.deployments(deployed)
          .filter(each -> Role.JOB_MANAGER.describes(each) && each.getSpec().getReplicas() != 1)
          .forEach(jobManager -> steps.add(new Step.Scale(jobManager, 1)));
    }
    replaceHung();
  }

  /**
   * It is deleted, and then made as it was. Edited pods that work are left alone, since {@code
   * kubectl rollout restart} is such an edit, and a repair would restart the job again.
   */
  private boolean needsRepair(HasMetadata resource) {
    return Drift.isEdited(resource, job)
        && seen.release(deployed).isPresent()
        && (!(resource instanceof Deployment)
            || (deployed.state() != JobState.RUNNING
                && !deployed.state().hasEnded()
                && PodTrouble.find(deployed, seen).isPresent()));
  }

  private void size(Deployment taskManagers, @Nullable Release release, TaskManagerCap cap) {
    JobReport report = seen.report(deployed).orElse(null);
    int replicas = taskManagers.getSpec().getReplicas();
    if (deployed.state().hasEnded() && replicas > 0) {
      steps.add(new Step.Scale(taskManagers, 0));
    }
    // A JobManager that is away, or has no graph yet, will want the TaskManagers that there are.
    if (deployed.state().hasEnded()
        || release == null
        || report == null
        || report.slotsNeeded() == 0) {
      return;
    }
    obstacle = cap.refusal(report.slotsNeeded(), release.spec()).orElse(null);
    int wanted =
        TaskManagerSpec.podsFor(
            report.slotsNeeded(), release.spec().taskManagerOrDefault().slotsOrDefault());
    if (obstacle == null && (wanted > replicas || (wanted < replicas && areSparesMarked(report)))) {
      steps.add(new Step.Scale(taskManagers, wanted));
    }
  }

  /**
   * Marks those that are not. Kubernetes must have seen that before it picks the pods to remove.
   */
  private boolean areSparesMarked(JobReport report) {
    Set<String> busy =
        report.taskManagers().stream()
            .filter(use -> use.usedSlots() > 0)
            .map(ToOperator.TaskManagerUse::id)
            .collect(Collectors.toSet());
    int before = steps.size();
    taskManagerPods()
        .forEach(
            pod -> {
              boolean spare = !busy.contains(pod.getMetadata().getName());
              if (spare
                  != Step.MarkSpare.COST.equals(
                      pod.getMetadata().getAnnotations().get(Step.MarkSpare.ANNOTATION))) {
                steps.add(new Step.MarkSpare(pod, spare));
              }
            });
    return steps.size() == before;
  }

  /** A pod hangs if the very process that lost its link is still there, and has not come back. */
  private void replaceHung() {
    if (!(seen.contact() instanceof Contact.Reported reported)) {
      return;
    }
    taskManagerPods()
        .forEach(
            pod -> {
              Instant left = reported.departures().get(pod.getMetadata().getName());
              if (left != null && seen.hasPassed(left, HANG) && runsSinceBefore(pod, left)) {
                steps.add(new Step.Replace(pod));
              }
            });
  }

  /** Kubernetes drops the fraction of a second. */
  private static boolean runsSinceBefore(Pod pod, Instant time) {
    return pod.getStatus().getContainerStatuses().stream()
        .filter(
            container ->
                JobResources.MAIN_CONTAINER.equals(container.getName())
                    && container.getState() != null
                    && container.getState().getRunning() != null)
        .anyMatch(
            container ->
                Instant.parse(container.getState().getRunning().getStartedAt())
                    .plusSeconds(1)
                    .isBefore(time));
  }

  private Stream<Pod> taskManagerPods() {
    return seen.livePods(deployed).filter(Role.TASK_MANAGER::describes);
  }

  private void delete(Stream<? extends HasMetadata> resources) {
    List<HasMetadata> left =
        resources
            .filter(resource -> !resource.isMarkedForDeletion())
            .map(HasMetadata.class::cast)
            .toList();
    if (!left.isEmpty()) {
      steps.add(new Step.Delete(left));
    }
  }
}
