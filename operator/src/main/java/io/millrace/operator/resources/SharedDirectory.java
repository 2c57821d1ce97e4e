package io.millrace.operator.resources;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.millrace.crds.FlinkJob;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks that a directory for snapshots outlives a job's pods, and is the same in all of them. */
public final class SharedDirectory {
  private static final Pattern FILE_URI =
      Pattern.compile("(?i)file:(?://(?:localhost)?)?(/(?!/).*)");
  private static final Pattern S3_URI = Pattern.compile("(?i)s3[ap]?://");
  private static final String REMEDY =
      "Use s3://bucket/path, or mount one shared volume there in spec.podTemplate.";

  private SharedDirectory() {}

  /** Whether all of a release's pods can keep snapshots there. */
  public static boolean isShared(String location, FlinkJob job, Release release) {
    PodTemplates pods = new PodTemplates(job, release);
    try {
      check(
          "The directory",
          location,
          pods.of(Role.JOB_MANAGER).getSpec(),
          pods.of(Role.TASK_MANAGER).getSpec());
      return true;
    } catch (InvalidSpecException e) {
      return false;
    }
  }

  /** No message repeats a URI, which might have credentials in it. */
  static void check(
      String field, @Nullable String location, PodSpec jobManager, PodSpec taskManager) {
    if (location == null) {
      return;
    }
    String text = location.strip();
    if (S3_URI.matcher(text).lookingAt()) {
      return;
    }
    Path path = pathOf(field, text);
    if (!placeOf(field, path, jobManager, Role.JOB_MANAGER)
        .equals(placeOf(field, path, taskManager, Role.TASK_MANAGER))) {
      throw new InvalidSpecException(
          "%s is %s, which is on one volume in the JobManager's pod and on another in the TaskManagers'. %s"
              .formatted(field, path, REMEDY));
    }
  }

  private static Path pathOf(String field, String location) {
    Matcher uri = FILE_URI.matcher(location);
    try {
      if (uri.matches()) {
        return Path.of(URLDecoder.decode(uri.group(1).replace("+", "%2B"), UTF_8)).normalize();
      } else if (location.startsWith("/")) {
        return Path.of(location).normalize();
      }
    } catch (IllegalArgumentException e) {
      // Refused below.
    }
    throw new InvalidSpecException(
        "%s is neither on S3 nor an absolute path. %s".formatted(field, REMEDY));
  }

  /** A volume without its name, and a path in it. */
  private record Place(Volume source, Path path) {}

  private static Place placeOf(String field, Path path, PodSpec pod, Role role) {
    VolumeMount mount =
        pod.getContainers().get(0).getVolumeMounts().stream()
            .filter(each -> each.getMountPath() != null && path.startsWith(mountPoint(each)))
            .max(Comparator.comparingInt(each -> mountPoint(each).getNameCount()))
            .orElse(null);
    Volume volume =
        pod.getVolumes().stream()
            .filter(each -> mount != null && Objects.equals(each.getName(), mount.getName()))
            .findAny()
            .orElse(null);
    if (mount == null || volume == null || goesWithItsPod(volume)) {
      throw new InvalidSpecException(
          "%s is %s, which is local to the %s's pod and would be lost with it. %s"
              .formatted(field, path, role.title(), REMEDY));
    }
    if (Boolean.TRUE.equals(mount.getReadOnly())) {
      throw new InvalidSpecException(
          "%s is %s, which the %s's pod mounts read-only. Remove readOnly from that mount."
              .formatted(field, path, role.title()));
    }
    return new Place(
        unnamed(volume),
        Path.of(Objects.toString(mount.getSubPath(), ""))
            .resolve(mountPoint(mount).relativize(path)));
  }

  private static Path mountPoint(VolumeMount mount) {
    return Path.of("/", mount.getMountPath().replace('\0', ' ')).normalize();
  }

  /** A volume that names no source is an emptyDir. */
  private static boolean goesWithItsPod(Volume volume) {
    return unnamed(volume).equals(new Volume())
        || Stream.of(
                volume.getEmptyDir(),
                volume.getEphemeral(),
                volume.getConfigMap(),
                volume.getSecret(),
                volume.getProjected(),
                volume.getDownwardAPI())
            .anyMatch(Objects::nonNull);
  }

  private static Volume unnamed(Volume volume) {
    return volume.edit().withName(null).build();
  }
}
