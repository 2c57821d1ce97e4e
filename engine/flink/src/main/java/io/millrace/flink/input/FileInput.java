package io.millrace.flink.input;

import static java.util.Objects.requireNonNull;

import io.millrace.api.InvalidJobException;
import io.millrace.api.source.InputChangedException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.src.FileSourceSplit;
import org.apache.flink.connector.file.src.PendingSplitsCheckpoint;
import org.apache.flink.connector.file.src.enumerate.FileEnumerator;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/** Flink's {@code FileSource}, which SQL's filesystem connector uses too. */
final class FileInput implements Input {
  private static final String LISTER = "enumeratorFactory";

  private final FileSource<?> source;
  private final InputPaths input;
  private final FileEnumerator.Provider lister;
  private final boolean watched;

  FileInput(FileSource<?> source) throws ReflectiveOperationException {
    this.source = source;
    input = new InputPaths(List.of(Members.get(source, "inputPaths", Path[].class)));
    lister = Members.get(source, LISTER, FileEnumerator.Provider.class);
    watched = source.getBoundedness() != Boundedness.BOUNDED;
  }

  @Override
  public void checkPresent() throws IOException {
    try {
      list(input.paths());
    } catch (FileNotFoundException e) {
      throw new InvalidJobException("The job's input is not there: " + e.getMessage(), e);
    }
  }

  @Override
  public Fit fit(Position stored) throws IOException {
    Account.Files account = Account.as(Account.Files.class, stored.account());
    PendingSplitsCheckpoint<FileSourceSplit> enumerator = read(stored.enumerator());
    boolean finished = stored.progress() != Position.Progress.READING;
    if (finished
        && (account == null
            || account.watched()
            || (enumerator != null && !enumerator.getSplits().isEmpty()))) {
      // It was drained, or had finished in a savepoint, which keeps nothing of such a source.
      return Fit.asStored(false);
    }
    if (finished && watched) {
      throw new InputChangedException("It had finished, and now has no end.");
    }
    if (stored.progress() == Position.Progress.PASSED) {
      for (KnownFile file : requireNonNull(account).files()) {
        if (!input.cover(file.path())) {
          throw new InputChangedException(input.without(file.path()));
        }
      }
      return Fit.asStored(false);
    }
    FileFit.Mode mode =
        finished
            ? FileFit.Mode.HAS_FINISHED
            : watched ? FileFit.Mode.WATCHES : FileFit.Mode.READS_ONCE;
    FileFit fit =
        new FileFit(input, mode, account, enumerator, stored.splitsAs(source.getSplitSerializer()));
    fit.fitTo(listWhatIsThere(), stored.destinations());
    return new Fit(
        fit.account().complete(),
        new CoordinatorState(
            Versioned.of(fit.enumerator(), source.getEnumeratorCheckpointSerializer()),
            fit.account()),
        false);
  }

  @Override
  public Follower follow(@Nullable CoordinatorState restored, Alarm alarm)
      throws ReflectiveOperationException, IOException {
    Account.Files account =
        restored != null && restored.account() instanceof Account.Files files ? files : null;
    if (restored != null && account == null && !watched) {
      // It will not list its files again, and an empty account would make them all look new.
      return Follower.NONE;
    }
    FileFollower follower =
        new FileFollower(
            KnownFiles.of(account, read(restored == null ? null : restored.enumerator())),
            watched,
            account == null || account.complete(),
            alarm);
    Members.set(source, LISTER, new FollowedLister(lister, follower));
    return follower;
  }

  private @Nullable PendingSplitsCheckpoint<FileSourceSplit> read(@Nullable Versioned enumerator)
      throws IOException {
    return enumerator == null ? null : enumerator.as(source.getEnumeratorCheckpointSerializer());
  }

  /** A file that has been read may be deleted, and on S3 its folder goes with it. */
  private Collection<FileSourceSplit> listWhatIsThere() throws IOException {
    try {
      return list(input.paths());
    } catch (FileNotFoundException e) {
      List<Path> present = new ArrayList<>(input.paths());
      present.removeAll(input.missing());
      return list(present);
    }
  }

  private Collection<FileSourceSplit> list(List<Path> paths) throws IOException {
    return lister.create().enumerateSplits(paths.toArray(Path[]::new), 1);
  }

  private record FollowedLister(FileEnumerator.Provider own, FileFollower follower)
      implements FileEnumerator.Provider {
    @Override
    public FileEnumerator create() {
      FileEnumerator enumerator = own.create();
      return (paths, desired) -> follower.admit(enumerator.enumerateSplits(paths, desired));
    }

    /** A {@code HybridSource} sends its sources to the readers. */
    private Object writeReplace() {
      return own;
    }
  }
}
