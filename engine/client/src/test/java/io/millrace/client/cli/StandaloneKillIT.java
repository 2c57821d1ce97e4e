package io.millrace.client.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.client.cli.Launch.Result;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A job commits each line once, whichever of its cluster's processes are killed or frozen. */
class StandaloneKillIT {
  private static final int PARALLELISM = 2;

  private final List<ProcessCluster> clusters = new ArrayList<>();
  @TempDir private Path directory;
  private ProcessCluster cluster;
  private LedgerOutput ledger;

  private enum Fault {
    KILL_TASK_MANAGER,
    FREEZE_TASK_MANAGER,
    REPLACE_FROZEN_JOB_MANAGER,
    // After the replacement, to show that the JobManager that woke left the job stored.
    KILL_JOB_MANAGER,
    KILL_BOTH
  }

  @AfterEach
  void stop() {
    clusters.forEach(ProcessCluster::close);
  }

  @Test
  void oneFaultOfEachKind() throws Exception {
    submit();
    for (Fault fault : List.of(Fault.values()).subList(0, 4)) {
      inflict(fault, 1);
    }
    stopAndFinishElsewhere();
  }

  @Test
  @Tag("full")
  @Timeout(value = 40, unit = TimeUnit.MINUTES)
  void fiftyFaultsInRandomOrder() throws Exception {
    Random random = new Random(1);
    List<Fault> faults = List.of(Fault.values());
    submit();
    for (int i = 0; i < 50; i++) {
      // At any point between two checkpoints.
      assertThat(cluster.jobManager().endsWithin(Duration.ofMillis(random.nextInt(200)))).isFalse();
      inflict(faults.get(random.nextInt(faults.size())), 2);
    }
    stopAndFinishElsewhere();
  }

  @Test
  void aDirectoryThatATaskManagerDoesNotSeeIsRefused() throws Exception {
    assumeTrue(Files.exists(Path.of("/proc/self/cwd")), "needs /proc");
    startCluster(1);
    cluster.jobManager().awaitLog("listens on");
    // Each process has its own working directory, as each pod has its own disk.
    String[] command =
        new LedgerOutput(directory.resolve("out"), 1)
            .command(
                1,
                cluster.address(),
                "--checkpoint-dir=/proc/self/cwd/state",
                "-Drestart-strategy.exponential-delay.max-backoff=10ms");

    Result result = new Launch(directory).run(command);

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err().lines())
        .last()
        .asString()
        .contains("TaskManager does not see", "/proc/self/cwd/state");
  }

  private void submit() throws Exception {
    startCluster(2);
    // More than the test has time for, at this rate.
    ledger = new LedgerOutput(directory.resolve("out"), 300_000);
    cluster.jobManager().awaitLog("listens on");
    succeed(
        ledger.command(
            100,
            cluster.address(),
            "--detach",
            "-p=" + PARALLELISM,
            "--checkpoint-dir=state",
            "--checkpoint-interval=200ms",
            "-Drestart-strategy.exponential-delay.attempts-before-reset-backoff=1000",
            "-Drestart-strategy.exponential-delay.max-backoff=200ms"));
    ledger.awaitCommits(PARALLELISM);
  }

  private void inflict(Fault fault, int taskManagersOfSuccessor) throws Exception {
    switch (fault) {
      case KILL_TASK_MANAGER -> killTaskManager();
      case FREEZE_TASK_MANAGER -> {
        Background frozen = cluster.busyTaskManager();
        frozen.signal("STOP");
        ledger.awaitCommits(PARALLELISM);
        frozen.signal("CONT");
      }
      case REPLACE_FROZEN_JOB_MANAGER -> replaceFrozenJobManager(taskManagersOfSuccessor);
      case KILL_JOB_MANAGER -> killJobManager();
      case KILL_BOTH -> {
        killTaskManager();
        killJobManager();
      }
    }
    ledger.awaitCommits(PARALLELISM);
  }

  private void killTaskManager() throws Exception {
    cluster.busyTaskManager().close();
    cluster.addTaskManager();
  }

  private void killJobManager() throws Exception {
    cluster.killAndRestartJobManager();
    cluster.jobManager().awaitLog("Resumed from checkpoint");
  }

  /** The old one keeps its TaskManagers, and wakes when its successor has committed. */
  private void replaceFrozenJobManager(int taskManagers) throws Exception {
    try (ProcessCluster old = cluster) {
      old.jobManager().signal("STOP");
      startCluster(taskManagers);
      cluster.jobManager().awaitLog("Resumed from checkpoint");
      ledger.awaitCommits(PARALLELISM);
      old.jobManager().signal("CONT");
      old.jobManager().awaitLog("is FAILED");
      old.jobManager().awaitLog("another JobManager has taken the job");
    }
  }

  /** The rest runs in one JVM, at another parallelism, from a savepoint that has been moved. */
  private void stopAndFinishElsewhere() throws Exception {
    Path early = Path.of(URI.create(succeed("savepoint", "Ledger", cluster.address())));
    ledger.awaitCommits(PARALLELISM);
    Path last = Path.of(URI.create(succeed("stop", "Ledger", "saved", cluster.address())));
    assertThat(last).hasParentRaw(directory.resolve("saved"));
    assertThat(early.resolve("_metadata")).exists();
    assertThat(directory.resolve("state/_jobmanager/jobs")).doesNotExist();
    cluster.close();

    Files.move(directory.resolve("state"), directory.resolve("gone"));
    Files.move(last, directory.resolve("moved"));
    succeed(ledger.command(10_000_000, "-p=3", "--from-savepoint=moved"));
    ledger.assertEachLineOnce();
    assertThat(directory.resolve("moved/_metadata")).exists();
  }

  private void startCluster(int taskManagers) throws Exception {
    cluster = new ProcessCluster(directory, taskManagers);
    clusters.add(cluster);
  }

  private String succeed(String... args) throws Exception {
    Result result = new Launch(directory).run(args);
    assertThat(result.status()).as(result.err()).isZero();
    return result.out().strip();
  }
}
