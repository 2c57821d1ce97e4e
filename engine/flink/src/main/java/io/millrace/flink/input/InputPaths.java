package io.millrace.flink.input;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.flink.core.fs.Path;

/** The files and folders that a program names. */
record InputPaths(List<Path> paths) {
  /** SQL names each partition that a table has, so an old one is gone from the paths too. */
  private static final Pattern PARTITIONS = Pattern.compile("(/[^/=]+=[^/]*)+$");

  /** Whether a file that is gone would be part of the input. */
  boolean cover(String file) throws IOException {
    String place = placeOf(new Path(file)) + "/";
    for (Path path : paths) {
      String folder =
          PARTITIONS.matcher(placeOf(path.makeQualified(path.getFileSystem()))).replaceFirst("");
      if (place.startsWith(folder.endsWith("/") ? folder : folder + "/")) {
        return true;
      }
    }
    return false;
  }

  List<Path> missing() throws IOException {
    List<Path> missing = new ArrayList<>();
    for (Path path : paths) {
      if (!path.getFileSystem().exists(path)) {
        missing.add(path);
      }
    }
    return missing;
  }

  /** The difference, for a file that has been read from and is not covered. */
  String without(String file) {
    String more = paths.size() > 1 ? " and %d more".formatted(paths.size() - 1) : "";
    return "It has read from %s, which is not part of its input %s%s."
        .formatted(file, paths.get(0), more);
  }

  private static String placeOf(Path path) {
    return Objects.toString(path.toUri().getAuthority(), "") + path.toUri().getPath();
  }
}
