package io.millrace.connector.files;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Remembers the files that were taken from an input, so that each is read once. */
final class SeenFiles {
  /** A mount that is empty for a while must not have all its files read again. */
  static final Duration KEPT_WHEN_GONE = Duration.ofDays(1);

  private static final long PRESENT = -1;

  record Seen(InputFile file, long goneSince) {
    boolean isGone() {
      return goneSince != PRESENT;
    }
  }

  /** What a rename keeps. */
  private record Look(long size, long modified) {
    Look(InputFile file) {
      this(file.size(), file.modified());
    }
  }

  private final Map<String, Seen> byKey = new HashMap<>();
  private final Map<Look, List<InputFile>> missing = new HashMap<>();

  SeenFiles(List<Seen> restored) {
    restored.forEach(seen -> byKey.put(seen.file.key(), seen));
  }

  @Nullable Seen get(InputFile file) {
    return byKey.get(file.key());
  }

  void put(InputFile file) {
    byKey.put(file.key(), new Seen(file, PRESENT));
  }

  void forget(InputFile file) {
    byKey.remove(file.key());
  }

  /** Notes which files a listing lacks, and forgets those that have been gone for long. */
  void noteMissing(Collection<InputFile> listed, long now) {
    Set<String> present = listed.stream().map(InputFile::key).collect(Collectors.toSet());
    missing.clear();
    for (Seen seen : List.copyOf(byKey.values())) {
      if (present.contains(seen.file.key())) {
        continue;
      }
      long since = seen.isGone() ? seen.goneSince : now;
      if (now - since < KEPT_WHEN_GONE.toMillis()) {
        byKey.put(seen.file.key(), new Seen(seen.file, since));
        missing.computeIfAbsent(new Look(seen.file), unused -> new ArrayList<>()).add(seen.file);
      } else {
        forget(seen.file);
      }
    }
  }

  /** Whether a new name is that of a file that was taken and is missing, which it then replaces. */
  boolean followRename(InputFile listed, FileVersions versions) throws IOException {
    List<InputFile> alike = missing.getOrDefault(new Look(listed), new ArrayList<>());
    for (InputFile before : alike) {
      if (!before.tag().isEmpty() && versions.startsWith(listed, before.size(), before.tag())) {
        alike.remove(before);
        forget(before);
        put(listed.withTag(before.tag()));
        return true;
      }
    }
    return false;
  }

  List<Seen> snapshot() {
    return List.copyOf(byKey.values());
  }
}
