package io.millrace.connector.files;

import java.time.Duration;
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

  private final Map<String, Seen> byKey = new HashMap<>();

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

    for (Seen seen : List.copyOf(byKey.values())) {
      if (present.contains(seen.file.key())) {
        continue;
      }
      long since = seen.isGone() ? seen.goneSince : now;
      if (now - since < KEPT_WHEN_GONE.toMillis()) {
        byKey.put(seen.file.key(), new Seen(seen.file, since));

      } else {
        forget(seen.file);
      }
    }
  }

  List<Seen> snapshot() {
    return List.copyOf(byKey.values());
  }
}
