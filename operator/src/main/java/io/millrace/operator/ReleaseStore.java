package io.millrace.operator;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.millrace.crds.Deployed;
import io.millrace.crds.FlinkJob;
import io.millrace.crds.FlinkJobStatus;
import io.millrace.crds.LastGood;
import io.millrace.crds.Upgrade;
import io.millrace.operator.decision.Verdict;
import io.millrace.operator.resources.Installation;
import io.millrace.operator.resources.JobSecret;
import io.millrace.operator.resources.Labels;
import io.millrace.operator.resources.Launch;
import io.millrace.operator.resources.Names;
import io.millrace.operator.resources.Release;
import io.millrace.protocol.kubernetes.JobDefinition;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a job's releases in its Secret, which is read by name: the operator cannot list Secrets.
 */
final class ReleaseStore {
  private static final SecureRandom RANDOM = new SecureRandom();

  private final KubernetesClient client;
  private final Installation installation;

  ReleaseStore(KubernetesClient client, Installation installation) {
    this.client = client;
    this.installation = installation;
  }

  Map<Long, Release> read(FlinkJob job) {
    Secret secret = secretOf(job);
    return secret != null && secret.hasOwnerReferenceFor(job)
        ? JobSecret.releasesIn(secret)
        : Map.of();
  }

  /** The current spec as it would be released, for a dry run. */
  Release draft(FlinkJob job) {
    return new Release(
        new Launch(1, 0, 1, 0, JobDefinition.Takeover.RESUME), job.getSpec(), installation, "");
  }

  /**
   * Adds a release, and drops those that the recorded status does not name. The status that names
   * the new one may yet fail to be written.
   */
  Optional<Verdict> add(FlinkJob job, Launch launch, Map<Long, Release> known) {
    Release source = launch.copyOf() == 0 ? draft(job) : requireNonNull(known.get(launch.copyOf()));
    List<Release> kept =
        new ArrayList<>(
            named(job.getStatus()).map(known::get).filter(Objects::nonNull).distinct().toList());
    kept.add(source.launchedAs(launch, newToken()));
    return write(job, kept);
  }

  Optional<Verdict> amend(FlinkJob job, Release amended, Map<Long, Release> known) {
    Map<Long, Release> all = new HashMap<>(known);
    all.put(amended.number(), amended);
    return write(job, all.values());
  }

  private Optional<Verdict> write(FlinkJob job, Collection<Release> releases) {
    Secret wanted = JobSecret.of(job, releases);
    String title = "Secret " + Names.shared(job);
    try {
      Secret existing = secretOf(job);
      if (existing == null) {
        client.resource(wanted).create();
      } else if (Labels.mark(existing, job)) {
        wanted.getMetadata().setResourceVersion(existing.getMetadata().getResourceVersion());
        client.resource(wanted).update();
      } else {
        return Optional.of(Refusals.taken(title));
      }
      return Optional.empty();
    } catch (KubernetesClientException e) {
      return Optional.of(Refusals.of("write the " + title, e));
    }
  }

  private static Stream<Long> named(@Nullable FlinkJobStatus status) {
    Optional<FlinkJobStatus> known = Optional.ofNullable(status);
    return Stream.of(
            known.map(FlinkJobStatus::deployed).map(Deployed::number),
            known.map(FlinkJobStatus::upgrade).map(Upgrade::number),
            known.map(FlinkJobStatus::lastGood).map(LastGood::number))
        .flatMap(Optional::stream);
  }

  private @Nullable Secret secretOf(FlinkJob job) {
    return client
        .secrets()
        .inNamespace(job.getMetadata().getNamespace())
        .withName(Names.shared(job))
        .get();
  }

  private static String newToken() {
    byte[] token = new byte[32];
    RANDOM.nextBytes(token);
    return HexFormat.of().formatHex(token);
  }
}
