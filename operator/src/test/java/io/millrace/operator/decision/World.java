package io.millrace.operator.decision;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.millrace.crds.FlinkJob;
import io.millrace.crds.FlinkJobSpec;
import io.millrace.crds.FlinkJobStatus;
import io.millrace.crds.JobState;
import io.millrace.operator.Fixtures;
import io.millrace.operator.resources.JobResources;
import io.millrace.operator.resources.Launch;
import io.millrace.operator.resources.Release;
import io.millrace.operator.resources.Role;
import io.millrace.protocol.kubernetes.JobDefinition;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * One FlinkJob on a pretended cluster, with the operator's decisions taken as its reconciler does.
 */
final class World {
  static final String DURABLE = "checkpointing: {directory: 's3://bucket/state'}";
  private static final int MAX_ROUNDS = 40;

  final FlinkJob job;
  final List<HasMetadata> resources = new ArrayList<>();
  final List<Pod> pods = new ArrayList<>();
  final Map<Long, Release> releases = new HashMap<>();
  final List<FakeJobManager> jobManagers = new ArrayList<>();
  final List<Verdict> events = new ArrayList<>();
  final Map<String, Instant> departures = new HashMap<>();
  Instant now = Instant.parse("2026-03-01T12:00:00Z");
  TaskManagerCap cap = new TaskManagerCap(0);
  int statusWrites;

  /** What is heard in place of the JobManager's report. */
  Contact silence;

  /** The status of new pods, and of checks in place of their results. */
  String newPods;

  Verdict invalid;
  Predicate<Step> refused = step -> false;

  /** The operator dies in this round, after all its other writes and before the status. */
  int diesIn = -1;

  private int rounds;
  private int podsMade;

  World(String spec) {
    job = Fixtures.job("orders", spec);
  }

  static World running(String spec) {
    return new World(spec).settle();
  }

  /** Changes the spec, and does not let the operator see it yet. */
  World edit(String spec) {
    job.setSpec(Fixtures.job("orders", spec).getSpec());
    job.getMetadata().setGeneration(job.getMetadata().getGeneration() + 1);
    return this;
  }

  World apply(String spec) {
    return edit(spec).settle();
  }

  World pass(Duration time) {
    now = now.plus(time);
    return settle();
  }

  /** Fails if the operator goes on writing. */
  World settle() {
    for (int i = 0; i < MAX_ROUNDS; i++) {
      if (!round()) {
        return this;
      }
    }
    throw new AssertionError("The operator does not come to rest: " + status());
  }

  /** Says whether anything changed. */
  boolean round() {
    now = now.plusMillis(5);
    Observed seen = observe();
    List<?> before = fingerprint(seen);
    Planner.Plan plan = Planner.plan(job, seen, cap);
    Verdict obstacle = plan.obstacle();
    for (Step step : plan.steps()) {
      if (refused.test(step)) {
        obstacle = new Verdict(Reason.REQUEST_REFUSED, "Kubernetes says no.");
      } else {
        take(step);
      }
    }
    Rollout rollout = new Rollout(job, seen, obstacle, cap, () -> Optional.ofNullable(invalid));
    Course course = rollout.decide();
    Launch launch = course.launch();
    if (launch != null) {
      FlinkJobSpec spec =
          launch.copyOf() == 0 ? job.getSpec() : releases.get(launch.copyOf()).spec();
      releases.put(launch.number(), new Release(launch, spec, Fixtures.INSTALLATION, "token"));
    }
    if (rounds++ == diesIn) {
      return true;
    }
    FlinkJobStatus status = rollout.toStatus(course);
    if (!status.equals(job.getStatus())) {
      events.addAll(Announcements.between(job.getStatus(), status));
      job.setStatus(status);
      statusWrites++;
      return true;
    }
    return !before.equals(fingerprint(observe()));
  }

  void dieIn(int roundsFromNow) {
    diesIn = rounds + roundsFromNow;
  }

  private static List<?> fingerprint(Observed seen) {
    return List.of(
        Fixtures.YAML.asJson(seen.resources()), Fixtures.YAML.asJson(seen.pods()), seen.contact());
  }

  Observed observe() {
    Contact contact = silence;
    if (contact == null) {
      contact =
          pods(Role.JOB_MANAGER).isEmpty() || jobManagers.isEmpty()
              ? new Contact.None()
              : new Contact.Reported(
                  jobManager()
                      .report(
                          pods(Role.TASK_MANAGER).stream()
                              .filter(pod -> "Running".equals(pod.getStatus().getPhase()))
                              .map(pod -> pod.getMetadata().getName())
                              .filter(name -> !departures.containsKey(name))
                              .toList()),
                  Map.copyOf(departures));
    }
    return new Observed(
        List.copyOf(resources), List.copyOf(pods), Map.copyOf(releases), contact, now);
  }

  private void take(Step step) {
    if (step instanceof Step.Tell tell) {
      jobManager().obey(tell.message());
    } else if (step instanceof Step.CreateMissing missing) {
      create(missing.release());
    } else if (step instanceof Step.Amend amend) {
      releases.put(amend.release().number(), amend.release());
    } else if (step instanceof Step.StartCheck check) {
      Pod pod = new JobResources(job, check.release()).checkPod();
      String problem = problemOf(check.release());
      add(
          pod,
          "{phase: Succeeded, containerStatuses: [{name: flink-main-container, state: {terminated: {exitCode: 0, message: '{\"problem\": %s, \"slotsNeeded\": 1}'}}}]}"
              .formatted(problem));
    } else if (step instanceof Step.Delete delete) {
      resources.removeAll(delete.resources());
      pods.removeAll(delete.resources());
      delete.resources().stream()
          .filter(Deployment.class::isInstance)
          .forEach(deployment -> pods.removeAll(podsOf((Deployment) deployment)));
    } else if (step instanceof Step.MarkSpare mark) {
      mark.pod()
          .getMetadata()
          .getAnnotations()
          .compute(
              Step.MarkSpare.ANNOTATION, (key, was) -> mark.spare() ? Step.MarkSpare.COST : null);
    } else if (step instanceof Step.Scale scale) {
      scale.deployment().getSpec().setReplicas(scale.replicas());
      fill(scale.deployment());
    } else if (step instanceof Step.Replace replace) {
      pods.remove(replace.pod());
      fill(observe().taskManagers(status().deployed()).orElseThrow());
    }
  }

  /** In JSON. A job with a log has begun already, so it cannot begin from a savepoint. */
  private static String problemOf(Release checked) {
    JobDefinition.Takeover takeover = checked.launch().takeover();
    if (checked.isDurable() && takeover.initialSavepoint() != null && !takeover.afresh()) {
      return "\"It did not begin from %s.\"".formatted(takeover.initialSavepoint());
    }
    return checked.spec().job().entryClass().equals("Broken") ? "\"It is broken.\"" : "null";
  }

  private void create(Release release) {
    assertThat(resources)
        .as("what is there when a deployment is made")
        .noneMatch(each -> Observed.isOfAnother(status().deployed(), each));
    if (jobManagers.isEmpty() || jobManager().release.number() != release.number()) {
      jobManagers.add(new FakeJobManager(release));
    }
    for (HasMetadata wanted : new JobResources(job, release).all()) {
      if (resources.stream().noneMatch(each -> titleOf(each).equals(titleOf(wanted)))) {
        resources.add(wanted);
        if (wanted instanceof Deployment deployment) {
          fill(deployment);
        }
      }
    }
  }

  private static String titleOf(HasMetadata resource) {
    return resource.getKind() + "/" + resource.getMetadata().getName();
  }

  HasMetadata resource(String title) {
    return resources.stream().filter(each -> titleOf(each).equals(title)).findAny().orElseThrow();
  }

  /** Unless some are marked, it removes the oldest, which are the busy ones. */
  void fill(Deployment deployment) {
    while (podsOf(deployment).size() < deployment.getSpec().getReplicas()) {
      add(
          new PodBuilder()
              .withNewMetadataLike(deployment.getSpec().getTemplate().getMetadata())
              .withNamespace("shop")
              .withName("pod-" + podsMade++)
              .endMetadata()
              .build(),
          "{phase: Running, containerStatuses: [{name: flink-main-container, ready: true, state: {running: {startedAt: '%s'}}}]}"
              .formatted(now));
    }
    while (podsOf(deployment).size() > deployment.getSpec().getReplicas()) {
      pods.remove(
          podsOf(deployment).stream()
              .filter(
                  pod -> pod.getMetadata().getAnnotations().containsKey(Step.MarkSpare.ANNOTATION))
              .findFirst()
              .orElse(podsOf(deployment).get(0)));
    }
  }

  private void add(Pod pod, String status) {
    pod.getMetadata().setCreationTimestamp(now.toString());
    pod.setStatus(
        Fixtures.YAML.unmarshal("---\n" + (newPods == null ? status : newPods), PodStatus.class));
    pods.add(pod);
  }

  private List<Pod> podsOf(Deployment deployment) {
    return pods.stream()
        .filter(pod -> !pod.isMarkedForDeletion())
        .filter(
            pod ->
                pod.getMetadata()
                    .getLabels()
                    .entrySet()
                    .containsAll(deployment.getSpec().getSelector().getMatchLabels().entrySet()))
        .toList();
  }

  List<Pod> pods(Role role) {
    return pods.stream().filter(role::describes).toList();
  }

  FakeJobManager jobManager() {
    return jobManagers.get(jobManagers.size() - 1);
  }

  /** The entry class of each deployment that was made. */
  List<String> history() {
    return jobManagers.stream().map(each -> each.release.spec().job().entryClass()).toList();
  }

  JobDefinition.Takeover takeover() {
    return jobManager().release.launch().takeover();
  }

  FlinkJobStatus status() {
    return job.getStatus();
  }

  String condition(String type) {
    return status().conditions().stream()
        .filter(each -> each.getType().equals(type))
        .map(each -> each.getStatus() + " " + each.getReason())
        .findAny()
        .orElseThrow();
  }

  void assertIs(JobState state, Reason reason, String... words) {
    assertThat(List.of(status().state(), Conditions.summary(status()).reason()))
        .as(status().message())
        .containsExactly(state, reason);
    Stream.of(words).forEach(word -> assertThat(status().message()).contains(word));
  }
}
