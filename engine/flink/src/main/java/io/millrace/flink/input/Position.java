package io.millrace.flink.input;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Where a source stands in a snapshot.
 *
 * @param enumerator null for a source that has finished and left none
 * @param splits those that its readers had
 * @param account null if the snapshot has none, as when Flink wrote it
 * @param destinations the folders that the job's sinks write to
 */
record Position(
    Progress progress,
    @Nullable Versioned enumerator,
    List<Versioned> splits,
    @Nullable Account account,
    List<String> destinations) {
  enum Progress {
    READING,
    FINISHED,
    /** An endless {@code HybridSource} has left it behind, so what it gets since does not count. */
    PASSED
  }

  <T> List<T> splitsAs(SimpleVersionedSerializer<T> serializer) throws IOException {
    List<T> read = new ArrayList<>();
    for (Versioned split : splits) {
      read.add(split.as(serializer));
    }
    return read;
  }
}
