package io.millrace.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.acme.flink.Copy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Flink's FileSink does not write a folder's records twice, unless it is told to append. */
@Timeout(240)
class UsedFolderIT {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aSecondRunIsRefusedUnlessItAppends(boolean checkpoints) throws Exception {
    Path input = Files.write(directory.resolve("input"), List.of("a", "b"));
    Path output = Files.createDirectory(directory.resolve("copy"));
    Files.createFile(output.resolve("part-of-something-else"));
    Map<String, String> settings = new HashMap<>(Map.of("parallelism.default", "2"));
    if (checkpoints) {
      settings.put("execution.checkpointing.interval", "100 ms");
    }
    copy(input, settings);

    assertThatThrownBy(() -> copy(input, settings))
        .hasMessageContainingAll(output.toString(), "an earlier run's output", "file-sink.append");
    assertThat(Committed.lines(output)).containsExactly("a", "b");

    settings.put("file-sink.append", "true");
    copy(input, settings);
    assertThat(Committed.lines(output)).containsExactly("a", "a", "b", "b");
  }

  private void copy(Path input, Map<String, String> settings) throws Exception {
    Millrace.cluster()
        .run(Millrace.JOBS, Copy.class, settings, input.toString(), directory.toString());
  }
}
