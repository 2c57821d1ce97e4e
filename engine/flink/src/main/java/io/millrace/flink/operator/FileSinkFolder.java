package io.millrace.flink.operator;

import io.millrace.core.job.JobSettings;
import io.millrace.core.text.Secrets;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.functions.sink.filesystem.OutputFileConfig;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.runtime.operators.sink.SinkWriterOperatorFactory;
import org.jspecify.annotations.Nullable;

/** Where one of Flink's {@code FileSink}s writes, and how its files' names begin. */
public record FileSinkFolder(Path path, String prefix) implements Serializable {
  /** Far below any sink's folders. It ends a loop of links. */
  private static final int MAX_DEPTH = 16;

  /** It is null for any other operator. */
  public static @Nullable FileSinkFolder of(StreamOperatorFactory<?> factory) {
    if (!(factory instanceof SinkWriterOperatorFactory<?, ?> writer
        && writer.getSink() instanceof FileSink<?> sink)) {
      return null;
    }
    // The sink shows neither.
    Object builder = field(FileSink.class, "bucketsBuilder", sink);
    Class<?> type =
        builder instanceof FileSink.RowFormatBuilder
            ? FileSink.RowFormatBuilder.class
            : FileSink.BulkFormatBuilder.class;
    return new FileSinkFolder(
        (Path) field(type, "basePath", builder),
        ((OutputFileConfig) field(type, "outputFileConfig", builder)).getPartPrefix());
  }

  /** The folder as a listing would spell it. */
  String destination() {
    Path whole =
        path.toUri().getScheme() == null
            ? path.makeQualified(FileSystem.getLocalFileSystem())
            : path;
    return Secrets.hideByForm(whole.toString());
  }

  /** Says why a run from the beginning may not write here. */
  Optional<String> objection() throws IOException {
    Pattern committed =
        Pattern.compile(
            "(compacted-)?"
                + Pattern.quote(prefix)
                + "-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}-[0-9]+.*");
    return find(path.getFileSystem(), path, committed, 0)
        .map(
            file ->
                "The output folder %s holds an earlier run's output, such as %s, and this run starts from the beginning, so records could be there twice. Move or delete that output, or write to another folder. To add to what is there, as Flink does, set %s to true."
                    .formatted(path, file, JobSettings.FILE_SINK_APPEND.key()));
  }

  private static Optional<String> find(FileSystem files, Path folder, Pattern committed, int depth)
      throws IOException {
    for (FileStatus child : list(files, folder)) {
      String name = child.getPath().getName();
      if (!child.isDir() && committed.matcher(name).matches()) {
        return Optional.of(name);
      }
      if (child.isDir() && depth < MAX_DEPTH && !name.startsWith(".") && !name.startsWith("_")) {
        Optional<String> below = find(files, child.getPath(), committed, depth + 1);
        if (below.isPresent()) {
          return Optional.of(name + "/" + below.get());
        }
      }
    }
    return Optional.empty();
  }

  /** Flink's file systems answer for a missing or barred folder in either way. */
  private static FileStatus[] list(FileSystem files, Path folder) throws IOException {
    try {
      FileStatus[] children = files.listStatus(folder);
      return children == null ? new FileStatus[0] : children;
    } catch (FileNotFoundException e) {
      return new FileStatus[0];
    }
  }

  private static Object field(Class<?> type, String name, Object owner) {
    try {
      Field field = type.getDeclaredField(name);
      field.setAccessible(true);
      return field.get(owner);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Flink's FileSink has changed", e);
    }
  }
}
