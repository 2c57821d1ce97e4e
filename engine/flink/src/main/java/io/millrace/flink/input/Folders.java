package io.millrace.flink.input;

import static java.util.Objects.requireNonNull;

import io.millrace.flink.s3.ObjectStatus;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * One look at input files. It lists each folder once, since S3 answers for a thousand files at a
 * time.
 */
final class Folders {
  /** Up to here a file's tag covers every byte, so that a copy passes for it, as in a new pod. */
  private static final int WHOLE_BYTES = 1 << 20;

  private static final int HEAD_BYTES = 64 << 10;

  private final Map<Path, Map<String, FileStatus>> listed = new HashMap<>();

  /** Folders that were asked for one file. An input may be one file among a million others. */
  private final Set<Path> touched = new HashSet<>();

  @Nullable FileStatus find(Path file) throws IOException {
    FileSystem files = file.getFileSystem();
    Path folder = file.getParent();
    try {
      if (!files.isDistributedFS() || touched.add(folder)) {
        return files.getFileStatus(file);
      }
      if (!listed.containsKey(folder)) {
        Map<String, FileStatus> children = new HashMap<>();
        Stream.of(files.listStatus(folder))
            .forEach(child -> children.put(child.getPath().getName(), child));
        listed.put(folder, children);
      }
      return requireNonNull(listed.get(folder)).get(file.getName());
    } catch (FileNotFoundException e) {
      return null;
    }
  }

  /** The tag of that version, or an empty one if another has taken its place. */
  String tagOf(KnownFile version) throws IOException {
    Path path = new Path(version.path());
    FileStatus file = find(path);
    if (file == null || !isVersion(file, version)) {
      return "";
    }
    if (file instanceof ObjectStatus object) {
      // Some servers quote it in one kind of answer and not in the other.
      return object.eTag().replace("\"", "");
    }
    CRC32C checksum = new CRC32C();
    // Opening a pipe, which has no size, would take its content from the job.
    if (version.size() > 0) {
      try (InputStream in = path.getFileSystem().open(path)) {
        checksum.update(
            in.readNBytes(version.size() <= WHOLE_BYTES ? (int) version.size() : HEAD_BYTES));
      }
    }
    return HexFormat.of().toHexDigits((int) checksum.getValue());
  }

  /** S3 gives an object's time in whole seconds, and may be more exact in a listing. */
  static boolean isVersion(FileStatus file, KnownFile version) {
    long unit = file instanceof ObjectStatus ? 1000 : 1;
    return file.getLen() == version.size()
        && file.getModificationTime() / unit == version.modified() / unit;
  }

  /** Says how a file as it is {@code now} differs from the version that was taken, if it does. */
  @Nullable String difference(KnownFile taken, KnownFile now) throws IOException {
    if (taken.size() < 0) {
      return "%s has the name of a file that the job has read.".formatted(now.path());
    }
    if (taken.size() != now.size()) {
      return "%s had %d bytes when the job took it up, and now has %d."
          .formatted(now.path(), taken.size(), now.size());
    }
    String tag = taken.tag();
    boolean tagged = tag != null && !tag.isEmpty();
    if (tagged && !tagOf(now).equals(tag)) {
      return "%s has other content than when the job took it up.".formatted(now.path());
    }
    FileStatus file = taken.looksLike(now) ? null : find(new Path(now.path()));
    boolean same =
        taken.looksLike(now)
            || (file != null && isVersion(file, taken))
            || (tagged && (file instanceof ObjectStatus || now.size() <= WHOLE_BYTES));
    return same ? null : "%s has been written to since the job took it up.".formatted(now.path());
  }
}
