package io.millrace.connector.files;

import org.jspecify.annotations.Nullable;

/**
 * One version of a file. Snapshots hold it, so keep its names.
 *
 * @param location see {@link Locations}
 * @param modified in epoch milliseconds
 * @param tag S3's ETag. On a file system it is a {@link ContentTag}, and empty until the file's
 *     first split is handed out.
 * @param node on a file system, its device and inode, which a rename keeps
 */
record InputFile(String location, long size, long modified, String tag, @Nullable String node) {
  InputFile(String location, long size, long modified, String tag) {
    this(location, size, modified, tag, null);
  }

  /** It is true if either has none. */
  boolean hasNodeOf(InputFile other) {
    return node == null || other.node == null || node.equals(other.node);
  }

  String shown() {
    return Locations.shown(location);
  }

  /** The same for {@code in/a} and {@code ./in/a}. */
  String key() {
    return Locations.normalized(location);
  }

  /** Whether all that a listing shows of this file is as in the version that was taken. */
  boolean isListingOf(InputFile taken) {
    return size == taken.size
        && modified == taken.modified
        && (tag.isEmpty() || tag.equals(taken.tag));
  }

  InputFile withTag(String other) {
    return new InputFile(location, size, modified, other, node);
  }
}
