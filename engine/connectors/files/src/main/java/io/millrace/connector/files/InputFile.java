package io.millrace.connector.files;

/**
 * One version of a file. Snapshots hold it, so keep its names.
 *
 * @param location see {@link Locations}
 * @param modified in epoch milliseconds
 * @param tag S3's ETag. On a file system it is a {@link ContentTag}, and empty until the file's
 *     first split is handed out.
 */
record InputFile(String location, long size, long modified, String tag) {
  String shown() {
    return Locations.shown(location);
  }

  /** The same for {@code in/a} and {@code ./in/a}. */
  String key() {
    return Locations.normalized(location);
  }

  InputFile withTag(String other) {
    return new InputFile(location, size, modified, other);
  }
}
