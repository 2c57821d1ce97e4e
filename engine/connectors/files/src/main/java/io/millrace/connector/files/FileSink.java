package io.millrace.connector.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.api.InvalidJobException;
import io.millrace.api.format.Encoder;
import io.millrace.api.functions.KeySelector;
import io.millrace.api.functions.RuntimeContext;
import io.millrace.api.sink.Committer;
import io.millrace.api.sink.CommittingSink;
import io.millrace.api.sink.CommittingSinkWriter;
import io.millrace.api.sink.SinkStart;
import io.millrace.connector.formats.Csv;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Writes records to files in a folder, on a file system or at {@code s3://bucket/path}, exactly
 * once. A file is out of sight until a checkpoint or the job's end commits it; its name then begins
 * with {@code part-}. No file that is there already is overwritten, and a run that would write the
 * records of such files again is refused, unless the sink is {@link #appending}.
 *
 * <pre>{@code
 * counts.sinkTo(FileSink.lines("/data/counts"));
 * }</pre>
 */
public final class FileSink<T> implements CommittingSink<T, PendingFile> {
  private static final long serialVersionUID = 1L;
  private static final String APPEND = "file-sink.append";
  private static final long DEFAULT_ROLL_BYTES = 128 << 20;

  /** Well below what S3's 10,000 parts hold. */
  private static final long MAX_ROLL_BYTES = 64L << 30;

  private record AsText() implements Encoder<Object> {
    @Override
    public byte[] encode(Object value) {
      return value.toString().getBytes(UTF_8);
    }
  }

  private final String root;
  private final Writing<T> writing;
  private final boolean appends;

  private FileSink(String root, Writing<T> writing, boolean appends) {
    this.appends = appends;
    this.root = root;
    this.writing = writing;
  }

  /** Writes each record's {@code toString()} in UTF-8, and then LF. */
  public static <T> FileSink<T> lines(String folder) {
    return of(folder, new AsText());
  }

  /** Writes each record's bytes, and then LF. With {@code Json.of(...)}, this is JSON Lines. */
  public static <T> FileSink<T> lines(String folder, Encoder<T> encoder) {
    return of(folder, encoder);
  }

  /** Writes files that end with {@code .csv}, each with a header. */
  public static <T> FileSink<T> csv(String folder, Csv<T> csv) {
    return lines(folder, csv).withSuffix(".csv");
  }

  private static <T> FileSink<T> of(String folder, Encoder<? super T> encoder) {
    String root = Locations.parse(folder, "output");
    return new FileSink<>(
        root.endsWith("/") ? root : root + "/",
        new Writing<T>(encoder, List.of(), "", DEFAULT_ROLL_BYTES, 0),
        false);
  }

  /**
   * Returns this sink set to add its files to those of earlier runs, even if it writes the same
   * records again. The setting {@code file-sink.append} does that for every sink of a job.
   */
  public FileSink<T> appending() {
    return new FileSink<>(root, writing, true);
  }

  /** Returns this sink with an end for its files' names, such as {@code .jsonl}. */
  public FileSink<T> withSuffix(String suffix) {
    if (!suffix.matches("[A-Za-z0-9._-]{0,64}")) {
      throw new InvalidJobException(
          "The suffix '%s' may have up to 64 letters, digits, dots, _ and -.".formatted(suffix));
    }
    return with(writing.folders(), suffix, writing.rollBytes(), writing.rollMillis());
  }

  /** Returns this sink with another size than 128 MiB, at which a file is ended. */
  public FileSink<T> withMaxPartBytes(long bytes) {
    if (bytes < 1 || bytes > MAX_ROLL_BYTES) {
      throw new InvalidJobException(
          "The size of a file is %d bytes, but must be from 1 byte to %d GiB."
              .formatted(bytes, MAX_ROLL_BYTES >> 30));
    }
    return with(writing.folders(), writing.suffix(), bytes, writing.rollMillis());
  }

  /** Returns this sink with a time after which a file takes no more records. */
  public FileSink<T> withRolloverInterval(Duration interval) {
    if (interval.toMillis() < 1) {
      throw new InvalidJobException(
          "The rollover interval is %s, but must be at least 1 ms.".formatted(interval));
    }
    return with(writing.folders(), writing.suffix(), writing.rollBytes(), interval.toMillis());
  }

  /** Like {@link #withFoldersByTime(String, ZoneId)}, in UTC. */
  public FileSink<T> withFoldersByTime(String pattern) {
    return withFoldersByTime(pattern, ZoneOffset.UTC);
  }

  /**
   * Adds folders named by each record's event time, inside any that were added before.
   *
   * @param pattern for {@link java.time.format.DateTimeFormatter}, such as {@code yyyy-MM-dd/HH}
   */
  public FileSink<T> withFoldersByTime(String pattern, ZoneId zone) {
    return with(new FolderLevel.ByTime<>(pattern, zone));
  }

  /**
   * Adds folders called {@code name=VALUE}, inside any that were added before. The value's text is
   * escaped, so whatever it is, it names one folder there.
   */
  public FileSink<T> withFoldersBy(String name, KeySelector<T, ?> field) {
    return with(new FolderLevel.ByField<>(name, field));
  }

  private FileSink<T> with(FolderLevel<T> level) {
    return with(
        Stream.concat(writing.folders().stream(), Stream.of(level)).toList(),
        writing.suffix(),
        writing.rollBytes(),
        writing.rollMillis());
  }

  private FileSink<T> with(List<FolderLevel<T>> folders, String suffix, long bytes, long millis) {
    return new FileSink<>(
        root, new Writing<>(writing.encoder(), folders, suffix, bytes, millis), appends);
  }

  @Override
  public Optional<String> destination() {
    return Optional.of(
        Locations.shown(
            root.startsWith(Locations.S3) ? root : URI.create(root).normalize().toString()));
  }

  @Override
  public Optional<String> objectionTo(SinkStart start) throws IOException {
    if (appends || Boolean.parseBoolean(start.configuration().getOrDefault(APPEND, "").strip())) {
      return Optional.empty();
    }
    OutputStore store = Locations.outputStore(root, start.configuration());
    try {
      return store
          .findCommitted(root, PartNames.repeatedBy(start))
          .map(file -> objection(start, file));
    } finally {
      store.close();
    }
  }

  private String objection(SinkStart start, String file) {
    String problem =
        start.isBeginning()
            ? "holds an earlier run's output, such as %s, and this run starts from the beginning, so records could be there twice. Move or delete that output"
            : "holds output from after the snapshot that this run starts from, such as %s, so those records would be there twice. Start from the job's latest checkpoint or savepoint, move or delete the later output";
    return "The output folder %s %s, or write to another folder. To add to what is there, set %s to true, or call appending() on the FileSink."
        .formatted(Locations.shown(root), problem.formatted(file), APPEND);
  }

  @Override
  public CommittingSinkWriter<T, PendingFile> createWriter(RuntimeContext context) {
    OutputStore store = Locations.outputStore(root, context.getConfiguration());
    store.createFolder(root);
    return new FileSinkWriter<>(store, root, writing, new PartNames(context, writing.suffix()));
  }

  @Override
  public Committer<PendingFile> createCommitter(RuntimeContext context) {
    return new FileCommitter(context.getConfiguration());
  }
}
