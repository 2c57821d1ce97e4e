package io.millrace.client.cli;

import static io.millrace.client.cli.Launch.EXAMPLES;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.millrace.client.cli.Launch.Result;
import io.millrace.core.job.RestartSettings;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code ./millrace run}, as a process. */
class RunCommandIT {
  private static final String WORD_COUNT = "io.millrace.examples.WordCount";

  @TempDir private Path directory;
  private Launch launch;

  @BeforeEach
  void buildJar() throws IOException {
    launch = new Launch(directory);
    Launch.jobsJar(directory);
  }

  @AfterEach
  void nothingIsLeftBehind() {
    assertThat(directory.resolve("tmp")).isEmptyDirectory();
  }

  @Test
  void theWordCountSamplePrintsItsCounts() throws Exception {
    Result result = launch.run("run", sample("wordcount.yaml"));
    result.assertSuccess();
    assertThat(result.out().lines())
        .contains("the,12", "wheel,2")
        .doesNotContain("the,13")
        .allMatch(line -> line.matches("[a-z]+,\\d+"));
  }

  @Test
  void textOutsideAsciiSurvivesTheCLocale() throws Exception {
    Files.copy(Path.of(EXAMPLES), directory.resolve("examples.jar"));
    Result result =
        launch.shell(
            """
        trap 'rm -r größe*' EXIT
        mv examples.jar 'größe 1.jar' && echo 'Größe größe 水' > größe.txt
        "$1" run 'größe 1.jar' --class io.millrace.examples.WordCount -p 2 -- --input größe.txt
        """);
    result.assertSuccess();
    assertThat(result.out().lines()).containsExactlyInAnyOrder("größe,1", "größe,2", "水,1");
  }

  @Test
  void aJarRunsWithoutTheLibrariesOfKubernetesAndTheNetwork() throws Exception {
    Result result =
        launch
            .with("JAVA_OPTS", "-Xlog:class+load:file=classes.log")
            .run("run", "jobs.jar", "--", "echo", "--", "@jobs.jar", "-p", "$(a) *", "");
    result.assertSuccess();
    assertThat(result.out()).isEqualTo("1 [echo, --, @jobs.jar, -p, $(a) *, ]\n");
    assertThat(Files.readAllLines(directory.resolve("classes.log")))
        .isNotEmpty()
        .filteredOn(
            line -> line.matches(".*\\] (io.fabric8|com.fasterxml|io.vertx|io.netty|org.yaml).*"))
        .isEmpty();
  }

  @Test
  void aFlinkJobsJarIsDownloadedAndFlagsOverrideItsFields() throws Exception {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          Files.copy(directory.resolve("jobs.jar"), exchange.getResponseBody());
          exchange.close();
        });
    server.start();
    try {
      flinkJob(
          "jarURI: 'http://127.0.0.1:" + server.getAddress().getPort() + "/jobs.jar'",
          "args: [echo, a]",
          "parallelism: 2");
      assertThat(launch.run("run", "job.yaml")).isEqualTo(new Result(0, "2 [echo, a]\n", ""));
      assertThat(launch.run("run", "job.yaml", "-p", "3", "--", "echo", "b"))
          .isEqualTo(new Result(0, "3 [echo, b]\n", ""));
    } finally {
      server.stop(0);
    }
  }

  @Test
  void aJarMayRunTwoJobsAndAFlinkJobOne() throws Exception {
    assertThat(launch.run("run", "jobs.jar", "--", "twice"))
        .isEqualTo(new Result(0, "once\ntwice\n", ""));
    flinkJob(
        "jarURI: 'local://" + directory.resolve("jobs.jar").toUri().getRawPath() + "'",
        "args: [twice]");
    launch
        .run("run", "job.yaml")
        .assertOneMessage("calls execute() again, for 'orders' after 'first'");
  }

  @Test
  void asyncAndCollectingJobsEndWell() throws Exception {
    assertThat(launch.run("run", "jobs.jar", "--", "async"))
        .isEqualTo(new Result(0, "1\n2\n3\n", ""));
    assertThat(launch.run("run", "jobs.jar", "--", "collect"))
        .isEqualTo(new Result(0, "[1, 2, 3]\n", ""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      run absent.jar                | absent.jar does not exist      | Check the path
      run absent.yaml               | absent.yaml                    | Check the path
      run jobs.jar --class Job      | Job is not in the jar          | Did you mean com.acme.orders.Jobs?
      run jobs.jar -- main-throws   | no orders today (at Jobs.java: | Correct the program
      run jobs.jar -- no-execute    | returned without running a job | Call execute()
      run jobs.jar -- capture       | captures a java.lang.Thread    | open()
      run jobs.jar -- record        | java.lang.Thread               | Java record
      run jobs.jar -- key           | java.lang.Object               | cannot be hashed
      run jobs.jar -- forward       | forward() joins                | rebalance
      `run `                        | JOB is empty                   | Name a jar
      run jobs.jar --parallelism=x  | The parallelism is 'x'         | from 1 to
      run jobs.jar -p 0             | The parallelism is '0'         | from 1 to
      run jobs.jar -Dparalelism=2   | no setting 'paralelism'        | parallelism.default
      run jobs.jar -Drest.port=1    | no effect on a job             | millrace jobmanager
      plan jobs.jar -- no-execute   | returned without running a job | Call execute()
      plan jobs.jar -- capture      | captures a java.lang.Thread    | open()
      plan jobs.jar --graph physical | '--graph'                     | stream, job, execution
      run jobs.jar --input x        | '--input'                      | go after '--'
      run                           | 'JOB'                          | millrace run --help
      jobs.jar                      | 'jobs.jar'                     | millrace run JOB
      """)
  void badInputGetsOneMessage(String args, String cause, String remedy) throws Exception {
    Result result = launch.run(args.split(" ", -1));
    result.assertOneMessage(cause, remedy);
    assertThat(result.out()).isEmpty();
  }

  @Test
  void aPlanIsAllOfStdoutAndRunsNoJob() throws Exception {
    Result result =
        launch.run(
            "plan",
            "jobs.jar",
            "--graph",
            "stream",
            "--format",
            "json",
            "-p",
            "3",
            "--",
            "talkative");
    assertThat(result.err()).isEqualTo("before\n");
    assertThat(result.out())
        .hasLineCount(1)
        .startsWith("{\"name\":\"Jobs\",")
        .contains("\"parallelism\":3");
    assertThat(result.status()).isZero();
  }

  @Test
  void aFileGivesDefaultsAndWhatItHoldsForOthersIsNamed() throws Exception {
    Files.writeString(directory.resolve("config.yaml"), "parallelism: {default: 3}\nrest.port: 1");
    String note = "millrace: config.yaml: these have no effect on a job: rest.port.\n";
    assertThat(launch.run("run", "jobs.jar", "--config", "config.yaml", "--", "echo"))
        .isEqualTo(new Result(0, "3 [echo]\n", note));

    flinkJob("jarURI: 'local:///in/a/pod.jar'", "args: [echo]", "parallelism: 2");
    assertThat(launch.run("run", "job.yaml", "--config", "config.yaml", "--jar", "jobs.jar"))
        .isEqualTo(new Result(0, "2 [echo]\n", note));
  }

  @Test
  void aMissingInputIsNamed() throws Exception {
    launch
        .run("run", EXAMPLES, "--class", WORD_COUNT, "--", "--input", "absent.txt")
        .assertOneMessage("absent.txt");
  }

  @Test
  void aFaultInTheYamlIsNamedWithItsLine() throws Exception {
    flinkJob("entryClass: " + WORD_COUNT, "paralelism: 2");
    launch.run("run", "job.yaml").assertOneMessage("job.yaml, line 7", "paralelism", "parallelism");
    flinkJob("entryClass: " + WORD_COUNT, "parallelism: 0");
    launch.run("run", "job.yaml").assertOneMessage("job.yaml, line 7", "parallelism");
  }

  @Test
  void aFunctionThatThrowsIsRetriedAndThenNamed() throws Exception {
    launch
        .run("run", "jobs.jar", "--", "function-throws")
        .assertOneMessage(
            "Divide",
            "subtask",
            "ArithmeticException: / by zero (at Jobs.java:",
            "(after 3 restarts)");
  }

  @Test
  void anEndlessJobWithCheckpointsKeepsTryingAndSaysWhy() throws Exception {
    try (Background run =
        new Background(
            directory,
            "run",
            directory.resolve("jobs.jar").toString(),
            "--checkpoint-dir=state",
            "-D" + RestartSettings.MAX_BACKOFF.key() + "=10ms",
            "--",
            "never-well")) {
      run.awaitLog("ArithmeticException: / by zero", 20);
    }
  }

  @Test
  void aJobThatGetsOverAFailureSaysSoOnce() throws Exception {
    Result result = launch.run("run", "jobs.jar", "--", "throws-twice");
    assertThat(result.err()).hasLineCount(1).contains("needed 2 restarts", "not yet");
    assertThat(result.status()).isZero();
  }

  @Test
  void verboseAddsTheLogAndTheStackTrace() throws Exception {
    Result result =
        launch.run(
            "run",
            "jobs.jar",
            "--verbose",
            "-D" + RestartSettings.ATTEMPTS.key() + "=0",
            "--",
            "function-throws");
    assertThat(result.err())
        .contains(" INFO ", "\tat com.acme.orders.Jobs.lambda")
        .doesNotContain("RESTARTING");
    assertThat(result.err().lines()).last().asString().startsWith("millrace: ");
    assertThat(result.status()).isEqualTo(1);
  }

  /** SIGTERM and SIGINT take one path, and a test may have inherited an order to ignore SIGINT. */
  @Test
  void theStreamingSampleRunsUntilASignalCancelsIt() throws Exception {
    Process process = launch.start("run", sample("streaming.yaml"));
    try (BufferedReader out = process.inputReader(UTF_8)) {
      String first = out.readLine();
      process.toHandle().destroy();
      assertThat(launch.finish(process))
          .isEqualTo(new Result(143, "", "millrace: Cancelling the job.\n"));
      assertThat(first).matches("sensor-\\d+,\\d+");
    }
  }

  @Test
  void aClosedPipeEndsAnEndlessJobAndClosesItsFunctions() throws Exception {
    Process process = launch.start("run", "jobs.jar", "--", "endless");
    String first;
    try (BufferedReader out = process.inputReader(UTF_8)) {
      first = out.readLine();
    }
    assertThat(launch.finish(process)).isEqualTo(new Result(141, "", "closed\n"));
    assertThat(first).isEqualTo("1");
  }

  private static String sample(String name) {
    return Launch.ROOT.resolve("crds/samples").resolve(name).toString();
  }

  private void flinkJob(String... fields) throws IOException {
    Files.writeString(
        directory.resolve("job.yaml"),
        """
        apiVersion: millrace.io/v1alpha1
        kind: FlinkJob
        metadata: {name: orders}
        spec:
          job:
        """
            + String.join("\n", fields).indent(4));
  }
}
