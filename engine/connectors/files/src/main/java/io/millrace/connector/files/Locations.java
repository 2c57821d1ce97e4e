package io.millrace.connector.files;

import io.millrace.api.InvalidJobException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the paths that users give. A location is {@code s3://bucket/key} with the key as it is, or
 * a {@code file:} URI, which unlike a path's text keeps a name that the JVM's locale cannot spell.
 */
final class Locations {
  static final String S3 = "s3://";

  private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]+)://");
  private static final Pattern IN_BUCKET =
      Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{1,254}(/.*)?", Pattern.DOTALL);

  private Locations() {}

  /** A relative path is resolved now, where the job's main runs. */
  static String parse(String text, String role) {
    if (text.isBlank()) {
      throw new InvalidJobException("The %s path is empty. Name a file or folder.".formatted(role));
    }
    // No message repeats a URI, since it may hold credentials.
    Matcher scheme = SCHEME.matcher(text);
    if (scheme.lookingAt() && scheme.group(1).equalsIgnoreCase("s3")) {
      String rest = text.substring(scheme.end());
      if (!IN_BUCKET.matcher(rest).matches()) {
        throw new InvalidJobException(
            "The %s does not begin with a bucket's name. Write s3://bucket/path; the server goes in the setting s3.endpoint, and credentials in the environment."
                .formatted(role));
      }
      return S3 + (rest.contains("/") ? rest : rest + "/");
    }
    if (scheme.lookingAt() && !scheme.group(1).equals("file")) {
      throw new InvalidJobException(
          "The %s is at %s://, which is not supported. Use a path or s3://bucket/path."
              .formatted(role, scheme.group(1)));
    }
    try {
      Path path = text.startsWith("file:/") ? path(text) : Path.of(text);
      return path.toAbsolutePath().toUri().toString();
    } catch (IllegalArgumentException e) {
      throw new InvalidJobException(
          "The %s is no valid path (%s). Correct it; a name beyond ASCII needs a locale such as LANG=C.UTF-8."
              .formatted(role, e.getMessage()),
          e);
    }
  }

  static InputStore inputStore(String location, Map<String, String> settings) {
    return location.startsWith(S3) ? S3Input.open(settings) : new LocalInput();
  }

  static OutputStore outputStore(String location, Map<String, String> settings) {
    return location.startsWith(S3) ? S3Output.open(settings) : new LocalOutput();
  }

  static Path path(String fileUri) {
    return Path.of(URI.create(fileUri));
  }

  /** One spelling for {@code in/a} and {@code ./in/a}. */
  static String normalized(String location) {
    return location.startsWith(S3) || !location.contains("/.")
        ? location
        : path(location).normalize().toUri().toString();
  }

  /** As a person would write it. */
  static String shown(String location) {
    return location.startsWith(S3) ? location : path(location).toString();
  }
}
