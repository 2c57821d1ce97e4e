package io.millrace.operator;

import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectReferenceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.millrace.crds.FlinkJob;
import io.millrace.operator.decision.Observed;
import io.millrace.operator.decision.Reason;
import io.millrace.operator.decision.Step;
import io.millrace.operator.decision.Verdict;
import io.millrace.operator.resources.InvalidSpecException;
import io.millrace.operator.resources.JobResources;
import io.millrace.operator.resources.Labels;
import io.millrace.operator.resources.Release;
import java.net.HttpURLConnection;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The operator's writes to Kubernetes. What Kubernetes refuses comes back as a verdict. */
final class ClusterActions {
  private static final Logger LOG = LoggerFactory.getLogger(ClusterActions.class);

  /** Bad request, and unprocessable: the fault is in what was sent. */
  private static final Set<Integer> INVALID = Set.of(400, 422);

  private final KubernetesClient client;

  ClusterActions(KubernetesClient client) {
    this.client = client;
  }

  /** Has Kubernetes check a spec's pods, before anything is stopped for its sake. */
  Optional<Verdict> dryRun(FlinkJob job, Release draft) {
    try {
      JobResources resources = new JobResources(job, draft);
      resources.validate();
      for (HasMetadata resource : resources.all()) {
        if (resource instanceof Deployment) {
          createUnlessPresent(() -> client.resource(resource).dryRun().create());
        }
      }
      return Optional.empty();
    } catch (InvalidSpecException e) {
      return Optional.of(new Verdict(Reason.INVALID_SPEC, String.valueOf(e.getMessage())));
    } catch (KubernetesClientException e) {
      return Optional.of(
          INVALID.contains(e.getCode())
              ? new Verdict(
                  Reason.INVALID_SPEC,
                  "The job's pods are not valid. Correct the podTemplate, resources or image. Kubernetes says: "
                      + Refusals.wordsOf(e))
              : Refusals.of("create the job's Deployments", e));
    }
  }

  /** Takes any step but {@link Step.Tell} and {@link Step.Amend}. */
  Optional<Verdict> take(Step step, FlinkJob job, Observed seen) {
    if (step instanceof Step.CreateMissing missing) {
      Set<String> present =
          seen.resources().stream().map(ClusterActions::describe).collect(Collectors.toSet());
      return untilRefused(
          new JobResources(job, missing.release()).all(),
          resource ->
              present.contains(describe(resource)) ? Optional.empty() : create(resource, job));
    } else if (step instanceof Step.StartCheck check) {
      return create(new JobResources(job, check.release()).checkPod(), job);
    } else if (step instanceof Step.Delete delete) {
      return untilRefused(
          delete.resources(),
          resource ->
              attempt(
                  "delete",
                  resource,
                  () ->
                      client
                          .resource(resource)
                          .withPropagationPolicy(DeletionPropagation.BACKGROUND)
                          .delete()));
    } else if (step instanceof Step.Scale scale) {
      return attempt(
          "scale",
          scale.deployment(),
          () -> client.apps().deployments().resource(scale.deployment()).scale(scale.replicas()));
    } else if (step instanceof Step.MarkSpare mark) {
      String patch =
          "{\"metadata\":{\"annotations\":{\"%s\":%s}}}"
              .formatted(
                  Step.MarkSpare.ANNOTATION,
                  mark.spare() ? "\"" + Step.MarkSpare.COST + "\"" : "null");
      return attempt(
          "annotate",
          mark.pod(),
          () -> client.resource(mark.pod()).patch(PatchContext.of(PatchType.JSON_MERGE), patch));
    }
    Pod hung = ((Step.Replace) step).pod();
    Optional<Verdict> refusal =
        attempt("delete", hung, () -> client.resource(hung).withGracePeriod(1).delete());
    if (refusal.isEmpty()) {
      announce(
          job,
          new Verdict(
              Reason.TASK_MANAGER_HUNG,
              "The TaskManager pod %s stopped answering its JobManager, and is replaced."
                  .formatted(hung.getMetadata().getName())),
          seen.now());
    }
    return refusal;
  }

  private static Optional<Verdict> untilRefused(
      List<HasMetadata> resources, Function<HasMetadata, Optional<Verdict>> action) {
    for (HasMetadata resource : resources) {
      Optional<Verdict> refusal = action.apply(resource);
      if (refusal.isPresent()) {
        return refusal;
      }
    }
    return Optional.empty();
  }

  /** Creates and never updates, so that only a new deployment changes a pod's template. */
  private Optional<Verdict> create(HasMetadata resource, FlinkJob job) {
    try {
      return createUnlessPresent(() -> client.resource(resource).create())
              || !isForeign(resource, job)
          ? Optional.empty()
          : Optional.of(Refusals.taken(describe(resource)));
    } catch (KubernetesClientException e) {
      return Optional.of(Refusals.of("create the " + describe(resource), e));
    }
  }

  private static Optional<Verdict> attempt(String verb, HasMetadata resource, Runnable request) {
    try {
      request.run();
      return Optional.empty();
    } catch (KubernetesClientException e) {
      return Refusals.isRace(e)
          ? Optional.empty()
          : Optional.of(Refusals.of(verb + " the " + describe(resource), e));
    }
  }

  /** An event that cannot be written is only logged, since the status has the same news. */
  void announce(FlinkJob job, Verdict verdict, Instant now) {
    ObjectMeta about = job.getMetadata();
    LOG.info(
        "{}/{}: {}: {}",
        about.getNamespace(),
        about.getName(),
        verdict.reason().text(),
        verdict.message());
    String time = now.truncatedTo(ChronoUnit.SECONDS).toString();
    Event event =
        new EventBuilder()
            .withNewMetadata()
            .withNamespace(about.getNamespace())
            // Events of the same second are listed by name.
            .withName(
                "%s.%x".formatted(about.getName(), ChronoUnit.MICROS.between(Instant.EPOCH, now)))
            .endMetadata()
            .withInvolvedObject(
                new ObjectReferenceBuilder()
                    .withApiVersion(job.getApiVersion())
                    .withKind(job.getKind())
                    .withNamespace(about.getNamespace())
                    .withName(about.getName())
                    .withUid(about.getUid())
                    .build())
            .withType(verdict.reason().isWarning() ? "Warning" : "Normal")
            .withReason(verdict.reason().text())
            .withMessage(verdict.message())
            .withNewSource()
            .withComponent("millrace-operator")
            .endSource()
            .withFirstTimestamp(time)
            .withLastTimestamp(time)
            .withCount(1)
            .build();
    try {
      client.resource(event).create();
    } catch (KubernetesClientException e) {
      LOG.warn(
          "{}/{}: the event was not recorded: {}",
          about.getNamespace(),
          about.getName(),
          e.getMessage());
    }
  }

  /** One of ours may exist before the watch shows it. */
  private boolean isForeign(HasMetadata resource, FlinkJob job) {
    HasMetadata existing = client.resource(resource).get();
    return existing != null && !Labels.mark(existing, job);
  }

  private static boolean createUnlessPresent(Runnable create) {
    try {
      create.run();
      return true;
    } catch (KubernetesClientException e) {
      if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
        throw e;
      }
      return false;
    }
  }

  private static String describe(HasMetadata resource) {
    return resource.getKind() + " " + resource.getMetadata().getName();
  }
}
