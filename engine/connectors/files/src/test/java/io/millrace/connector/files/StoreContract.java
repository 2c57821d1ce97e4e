package io.millrace.connector.files;

import static io.millrace.connector.files.FileSourceTest.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.millrace.api.sink.Committer;
import io.millrace.api.sink.CommittingSinkWriter;
import io.millrace.api.sink.SinkStart;
import io.millrace.connector.formats.Csv;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the source and the sink do alike on a file system and on S3. */
abstract class StoreContract {
  record Visit(String page, int seconds) {}

  /** A folder that only this test uses. */
  abstract String folder();

  abstract Map<String, String> settings();

  /** The committed files, by their paths below the folder. */
  abstract Map<String, String> visible() throws Exception;

  abstract int pendingFiles() throws Exception;

  @Test
  void linesAppearOnCommitAndOnlyOnce() throws Exception {
    // These end just before, at and after the end of a buffer, and the last spans two parts.
    List<String> lines =
        List.of("x".repeat(32_767), "y".repeat(32_768), "", "Zoë😀", "z".repeat(9 << 20));
    List<PendingFile> files = prepare(FileSink.lines(folder()), first(), lines);
    assertThat(visible()).isEmpty();

    commit(files);
    commit(files);
    assertThat(visible().keySet()).singleElement().asString().startsWith("part-1-");
    assertThat(pendingFiles()).isZero();
    assertThat(read(FileSource.lines(folder()))).isEqualTo(lines);
  }

  @Test
  void closeDropsWhatWasNotPrepared() throws Exception {
    CommittingSinkWriter<Object, PendingFile> writer =
        FileSink.lines(folder()).withMaxPartBytes(2).createWriter(first());
    writer.write("ended", 0);
    writer.write("", 0);
    assertThat(pendingFiles()).isPositive();
    writer.close();
    assertThat(pendingFiles()).isZero();
    assertThat(visible()).isEmpty();
  }

  @Test
  void aFileThatIsNeitherPendingNorCommittedIsReported() throws Exception {
    List<PendingFile> files = prepare(FileSink.lines(folder()), first(), List.of("a"));
    Committer<PendingFile> committer = FileSink.lines(folder()).createCommitter(first());
    committer.abort(files.get(0));
    committer.abort(files.get(0));
    committer.close();
    assertRefused(() -> commit(files), folder() + "/part-1-", "neither committed nor pending");
  }

  @Test
  void aNewAttemptRemovesOnlyWhatItsPredecessorsLeft() throws Exception {
    FileSink<String> sink = FileSink.<String>lines(folder()).withFoldersBy("text", text -> text);
    commit(prepare(sink, first(), List.of("committed")));
    List<PendingFile> others = new ArrayList<>();
    for (Subtask other :
        List.of(
            new Subtask("job2", "sink", 1, 0, settings()),
            new Subtask("job", "sink2", 1, 0, settings()),
            new Subtask("job", "sink", 0, 0, settings()),
            new Subtask("job", "sink", 1, 10, settings()))) {
      others.addAll(prepare(sink, other, List.of("kept")));
    }
    prepare(sink, first(), List.of("left"));
    prepare(sink, new Subtask("job", "sink", 13, 0, settings()), List.of("scaled away"));

    CommittingSinkWriter<String, PendingFile> next =
        sink.createWriter(new Subtask("job", "sink", 1, 2, settings()));
    next.discardLeftovers();
    next.close();
    assertThat(pendingFiles()).isEqualTo(others.size());
    commit(others);
    assertThat(visible()).hasSize(5);
  }

  @Test
  void aStartFromTheBeginningObjectsToCommittedOutputAtAnyDepth() throws Exception {
    FileSink<String> sink = FileSink.lines(folder());
    SinkStart beginning = new SinkStart("Other", "other", SinkStart.BEGINNING, settings());
    List<PendingFile> files = prepare(sink.withFoldersBy("v", it -> it), first(), List.of("a"));
    assertThat(sink.objectionTo(beginning)).isEmpty();

    commit(files);
    assertThat(sink.objectionTo(beginning).orElseThrow())
        .contains(folder(), "v=a/part-1-", "file-sink.append", "appending()");
    assertThat(sink.appending().withSuffix(".txt").objectionTo(beginning)).isEmpty();
    assertThat(FileSink.lines(folder() + "/v").objectionTo(beginning)).isEmpty();
  }

  @Test
  void outputThatWasPutOutOfSightIsNoObjection() throws Exception {
    commit(prepare(FileSink.lines(folder() + "/_old"), first(), List.of("a")));
    SinkStart beginning = new SinkStart("Test", "sink", SinkStart.BEGINNING, settings());
    assertThat(FileSink.lines(folder()).objectionTo(beginning)).isEmpty();
    assertThat(FileSink.lines(folder() + "/_old").objectionTo(beginning)).isPresent();
  }

  @Test
  void aStartFromASnapshotObjectsOnlyToWhatItsSinkWroteAfterThat() throws Exception {
    FileSink<String> sink = FileSink.lines(folder());
    CommittingSinkWriter<String, PendingFile> writer = sink.createWriter(first());
    writer.continueAfter(26);
    writer.write("a", 0);
    commit(List.copyOf(writer.prepareCommit()));
    writer.close();

    assertThat(sink.objectionTo(new SinkStart("Test", "sink", 25, settings()))).isPresent();
    assertThat(sink.objectionTo(new SinkStart("Test", "sink", 26, settings()))).isPresent();
    assertThat(sink.objectionTo(new SinkStart("Test", "sink", 27, settings()))).isEmpty();
    assertThat(sink.objectionTo(new SinkStart("Other", "sink", 26, settings()))).isEmpty();
    assertThat(sink.objectionTo(new SinkStart("Test", "other", 26, settings()))).isEmpty();
  }

  @Test
  void filesRollBySizeAndEachHasAHeader() throws Exception {
    Csv<Visit> csv = Csv.of(Visit.class);
    List<Visit> visits = IntStream.range(0, 5).mapToObj(i -> new Visit("a,b", i)).toList();
    commit(prepare(FileSink.csv(folder(), csv).withMaxPartBytes(16), first(), visits));
    assertThat(visible().keySet()).hasSize(3).allMatch(name -> name.endsWith(".csv"));
    assertThat(visible()).containsValue("page,seconds\n\"a,b\",0\n\"a,b\",1\n");
    assertThat(read(FileSource.csv(folder() + "/*.csv", csv))).isEqualTo(visits);
  }

  @Test
  void aFieldNamesOneFolderWhateverItsText() throws Exception {
    List<String> values =
        List.of("Zoë 1+1", "../../x", "..", "", "%empty", "a\0\\", "é".repeat(300));
    FileSink<String> sink =
        FileSink.<String>lines(folder())
            .withFoldersByTime("yyyy/MM-dd")
            .withFoldersBy("v", text -> text);
    commit(prepare(sink, first(), values));
    assertThat(visible().keySet())
        .map(path -> path.replaceFirst("^2026/03-01/v=([^/]+)/part-[^/]+$", "$1"))
        .hasSize(values.size())
        .contains("Zoë 1%2B1", "%2E.%2F..%2Fx", "%2E%2E", "%empty", "%25empty", "a%00%5C")
        .allMatch(name -> name.length() < 100 && !name.contains("/"));
    assertThat(read(FileSource.lines(folder()))).containsExactlyInAnyOrderElementsOf(values);
  }

  @Test
  void aWatchedFolderGivesEachFileOnceAcrossRestarts() throws Exception {
    FileSink<String> sink = FileSink.lines(folder());
    sink.createWriter(first()).close();
    FileSource<String> source =
        FileSource.lines(folder()).monitorContinuously(Duration.ofMillis(5));
    try (SourceDriver<String> driver = new SourceDriver<>(source, settings())) {
      for (String line : List.of("a", "b", "c")) {
        commit(prepare(sink, first(), List.of(line)));
        await().atMost(Duration.ofMinutes(1)).until(() -> driver.readAvailable().contains(line));
        driver.restart();
      }
      assertThat(driver.records).containsExactly("a", "b", "c");
    }
  }

  Subtask first() {
    return new Subtask("job", "sink", 1, 0, settings());
  }

  <T> List<T> read(FileSource<T> source) throws Exception {
    return new SourceDriver<>(source, settings()).readAll();
  }

  static <T> List<PendingFile> prepare(FileSink<T> sink, Subtask subtask, List<? extends T> records)
      throws Exception {
    CommittingSinkWriter<T, PendingFile> writer = sink.createWriter(subtask);
    for (T record : records) {
      writer.write(record, Instant.parse("2026-03-01T23:59:59Z").toEpochMilli());
    }
    List<PendingFile> files = List.copyOf(writer.prepareCommit());
    assertThat(writer.prepareCommit()).isEmpty();
    writer.close();
    return files;
  }

  void commit(List<PendingFile> files) throws Exception {
    Committer<PendingFile> committer = FileSink.lines("elsewhere").createCommitter(first());
    for (PendingFile file : files) {
      committer.commit(file);
    }
    committer.close();
  }
}
