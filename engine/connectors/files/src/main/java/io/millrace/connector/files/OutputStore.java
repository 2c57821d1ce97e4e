package io.millrace.connector.files;

import io.millrace.api.InvalidJobException;
import io.millrace.api.sink.Committer;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Where a sink's files go. Each {@code root} is the sink's folder, and ends with a slash. */
interface OutputStore extends Committer<PendingFile> {
  /** Comes before the name of a file that awaits its commit, in the root. */
  String PENDING = ".pending-";

  void createFolder(String root);

  /** Begins a file out of sight. Its {@code folder} is empty, or ends with a slash. */
  OpenFile create(String root, String folder, String name) throws IOException;

  /** Returns the path below the root of any committed file whose name passes the test. */
  Optional<String> findCommitted(String root, Predicate<String> name) throws IOException;

  /** Removes the uncommitted files whose names, as {@link #create} had them, pass the test. */
  void discard(String root, Predicate<String> name) throws IOException;

  @Override
  default void close() {}

  /** Whether readers of the sink's folder pass over this path below it. */
  static boolean isHidden(String path) {
    return Stream.of(path.split("/", -1))
        .anyMatch(name -> name.startsWith(".") || name.startsWith("_"));
  }

  static InvalidJobException lost(PendingFile file, String prevention) {
    return new InvalidJobException(
        "The output %s is lost: it is neither committed nor pending. %s If it was committed and then moved away, or to go on without it, put an empty file in its place."
            .formatted(Locations.shown(file.location()), prevention));
  }

  /** A file that is being written. */
  interface OpenFile {
    void writeLine(byte[] line) throws IOException;

    int memoryBytes();

    /** Makes it durable, and ends the writing. */
    PendingFile prepare() throws IOException;

    void discard() throws IOException;
  }
}
