package io.millrace.client.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.client.cli.Launch.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A process that has run out of memory ends, and says why. */
class FatalErrorsIT {
  private static final String SMALL_HEAP = "-Xmx64m -XX:TieredStopAtLevel=1 -Djava.io.tmpdir=tmp";

  @TempDir private Path directory;

  @Test
  void aLocalRun() throws Exception {
    assertOutOfHeap(
        new Launch(directory)
            .with("JAVA_OPTS", SMALL_HEAP)
            .run("run", Launch.jobsJar(directory).toString(), "--", "leaks"));
  }

  @Test
  void aTaskManager() throws Exception {
    String jar = Launch.jobsJar(directory).toString();
    try (ProcessCluster cluster = new ProcessCluster(directory, 0)) {
      cluster.jobManager().awaitLog("listens on");
      Result submitted =
          new Launch(directory).run("run", jar, cluster.address(), "--detach", "--", "leaks");
      assertThat(submitted.status()).as(submitted.err()).isZero();

      assertOutOfHeap(
          new Launch(Files.createDirectory(directory.resolve("small")))
              .with("JAVA_OPTS", SMALL_HEAP)
              .run("taskmanager", cluster.address()));
      cluster.jobManager().awaitLog("was lost");
    }
  }

  private static void assertOutOfHeap(Result result) {
    assertThat(result.err()).contains("java.lang.OutOfMemoryError: Java heap space");
    assertThat(result.out()).isEmpty();
    assertThat(result.status()).isEqualTo(3);
  }
}
