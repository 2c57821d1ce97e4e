package io.millrace.client.cli;

import io.millrace.jobmanager.entrypoint.SessionClusterOptions;
import io.millrace.jobmanager.entrypoint.StandaloneSessionClusterEntrypoint;
import io.millrace.protocol.link.DaemonThreads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Does once what most commands do, so that the launcher learns which classes belong in its
 * class-data archive. It writes into its working directory, and listens on loopback behind a token.
 */
public final class Training {
  private static final int LIMIT_MINUTES = 3;

  private static final String JOB =
      """
      apiVersion: millrace.io/v1alpha1
      kind: FlinkJob
      metadata: {name: training}
      spec:
        job: {entryClass: io.millrace.examples.WordCount, parallelism: 2}
        taskManager: {slots: 2}
      """;

  private static final String LEDGER =
      " --class io.millrace.examples.Ledger --checkpoint-interval 50ms -- --records 1000 --output ";

  private final Terminal terminal = Terminal.install();

  private Training() {}

  public static void main(String[] args) throws IOException {
    // Nobody watches this process, so it must end by itself.
    CompletableFuture.delayedExecutor(LIMIT_MINUTES, TimeUnit.MINUTES, Runnable::run)
        .execute(() -> Runtime.getRuntime().halt(1));
    Files.writeString(Path.of("job.yaml"), JOB);
    Training training = new Training();
    training.run("run job.yaml --verbose");
    training.run("run job.yaml --checkpoint-dir local" + LEDGER + "one");
    training.runOnACluster();
    System.exit(0);
  }

  private void runOnACluster() throws IOException {
    String token = UUID.randomUUID().toString();
    Files.writeString(Path.of("token"), token);
    try (StandaloneSessionClusterEntrypoint jobManager =
        StandaloneSessionClusterEntrypoint.start(SessionClusterOptions.of("127.0.0.1", 0, token))) {
      String cluster = " --token-file token --address 127.0.0.1:" + jobManager.port();
      // Two, so that records cross the network.
      for (int i = 0; i < 2; i++) {
        DaemonThreads.named("taskmanager").newThread(() -> run("taskmanager" + cluster)).start();
      }
      run("run job.yaml --checkpoint-dir cluster" + cluster + LEDGER + "two");
      run("list" + cluster);
    }
  }

  private void run(String command) {
    if (CliFrontend.execute(terminal, command.split(" ", -1)) != 0) {
      System.exit(1);
    }
  }
}
