package io.millrace.connector.files;

import io.millrace.api.InvalidJobException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Says which files below a folder belong to an input. A folder that matches brings all it has. */
final class Glob {
  static final Glob EVERYTHING = new Glob(List.of());

  private static final Pattern SPECIAL = Pattern.compile("[*?\\[{]");
  private static final String ANY_FOLDERS = "**";

  private record Part(String text, PathMatcher matcher) {}

  private final List<Part> parts;

  private Glob(List<Part> parts) {
    this.parts = parts;
  }

  /** The length of the folder before the first wildcard, with its slash; -1 if there is none. */
  static int rootLength(String path) {
    Matcher special = SPECIAL.matcher(path);
    return special.find() ? path.lastIndexOf('/', special.start()) + 1 : -1;
  }

  static Glob of(String pattern) {
    List<Part> parts = new ArrayList<>();
    for (String part : pattern.split("/", -1)) {
      if (part.startsWith(ANY_FOLDERS) && !part.equals(ANY_FOLDERS)) {
        parts.add(part(ANY_FOLDERS));
      }
      if (!part.isEmpty()) {
        parts.add(part(part));
      }
    }
    return new Glob(parts);
  }

  /** Says which files an input would list, also of those that are no longer there. */
  static Predicate<InputFile> namedBy(String input) {
    String path = Locations.shown(Locations.normalized(input));
    int rootLength = rootLength(path);
    return file -> {
      String name = Locations.shown(file.key());
      return name.equals(path)
          || name.startsWith(path.endsWith("/") ? path : path + "/")
          || (rootLength >= 0
              && name.regionMatches(0, path, 0, rootLength)
              && of(path.substring(rootLength))
                  .includes(List.of(name.substring(rootLength).split("/"))));
    };
  }

  private static Part part(String text) {
    try {
      return new Part(text, FileSystems.getDefault().getPathMatcher("glob:" + text));
    } catch (PatternSyntaxException e) {
      throw new InvalidJobException(
          "The input does not exist, and '%s' in it is no valid glob (%s). Correct it."
              .formatted(text, e.getDescription()),
          e);
    }
  }

  /** Takes the names on the way from the root to a file. */
  boolean includes(List<String> names) {
    return matches(0, names, false);
  }

  boolean mayIncludeBelow(List<String> names) {
    return matches(0, names, true);
  }

  private boolean matches(int index, List<String> names, boolean isFolder) {
    if (index == parts.size()) {
      return names.stream().noneMatch(Glob::isHidden);
    } else if (names.isEmpty()) {
      return isFolder;
    }
    Part part = parts.get(index);
    String name = names.get(0);
    List<String> below = names.subList(1, names.size());
    if (part.text.equals(ANY_FOLDERS)) {
      return matches(index + 1, names, isFolder)
          || (!isHidden(name) && matches(index, below, isFolder));
    }
    // As in a shell, a hidden name matches only where the pattern spells its first character.
    return (!isHidden(name) || part.text.charAt(0) == name.charAt(0))
        && part.matcher.matches(Path.of(name))
        && matches(index + 1, below, isFolder);
  }

  private static boolean isHidden(String name) {
    return name.startsWith(".") || name.startsWith("_");
  }

  static InvalidJobException noMatch(String input) {
    return new InvalidJobException(
        "The input %s matches no file. Check the path, and its upper and lower case."
            .formatted(input));
  }
}
