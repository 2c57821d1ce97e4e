package io.millrace.jobmanager.entrypoint;

import io.millrace.api.InvalidJobException;
import io.millrace.core.joblog.FencedException;
import io.millrace.core.storage.Storages;
import io.millrace.jobmanager.dispatcher.ClusterListener;
import io.millrace.jobmanager.dispatcher.DispatchPolicy;
import io.millrace.jobmanager.dispatcher.JobManagerServices;
import io.millrace.jobmanager.program.ProgramLauncher;
import io.millrace.jobmanager.recovery.Durability;
import io.millrace.jobmanager.recovery.JobStore;
import io.millrace.jobmanager.recovery.StoredJob;
import io.millrace.jobmanager.resourcemanager.ClusterIdentity;
import io.millrace.jobmanager.rest.RestEndpoint;
import io.millrace.jobmanager.rest.Uploads;
import io.millrace.jobmanager.seal.ClusterKeys;
import io.millrace.jobmanager.worker.ThreadWorker;
import io.millrace.protocol.blob.BlobStore;
import io.millrace.protocol.bus.BusOptions;
import io.millrace.protocol.bus.BusServer;
import io.millrace.protocol.bus.LeanVertx;
import io.millrace.protocol.bus.Peer;
import io.millrace.protocol.link.ThreadEventLoop;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The JobManager of a standalone cluster: it takes jobs over REST, and TaskManagers on the same
 * port.
 *
 * <pre>{@code
 * try (StandaloneSessionClusterEntrypoint jobManager = StandaloneSessionClusterEntrypoint.start(options)) {
 *   jobManager.terminated().join();
 * }
 * }</pre>
 */
public final class StandaloneSessionClusterEntrypoint implements AutoCloseable {
  private static final Logger LOG =
      LoggerFactory.getLogger(StandaloneSessionClusterEntrypoint.class);

  private final CompletableFuture<Void> terminated = new CompletableFuture<>();
  private final Path directory;
  private final ThreadEventLoop loop =
      new ThreadEventLoop("millrace-jobmanager", terminated::completeExceptionally);
  private final Vertx vertx = LeanVertx.create();
  private final BlobStore blobs;
  private final ProgramLauncher programs;
  private final ClusterEntrypoint jobManager;
  private final BusServer bus;
  private final @Nullable JobStore jobs;
  private final LateVolumeWatch lateVolume = new LateVolumeWatch();
  private int port;
  private volatile boolean closed;

  private StandaloneSessionClusterEntrypoint(
      SessionClusterOptions options, BusOptions link, Path directory, @Nullable JobStore jobs) {
    this.jobs = jobs;
    this.directory = directory;
    blobs = new BlobStore(directory);
    programs = new ProgramLauncher(directory, ProgramLauncher.TIMEOUT);
    ClusterIdentity cluster = new ClusterIdentity(loop.now(), 0, /* forwardPrinted= */ true);
    jobManager =
        new ClusterEntrypoint(
            new JobManagerServices(
                cluster,
                loop,
                ThreadWorker::new,
                blobs,
                getClass().getClassLoader(),
                new Durability(Storages::open, null, jobs)),
            new ClusterListener() {},
            DispatchPolicy.session(options.finishedJobsRemembered()));
    bus = new BusServer(vertx, link).accept(Peer.TASK_MANAGER, jobManager).serve(blobs);
    RestEndpoint.session(
        bus.router(),
        jobManager,
        new Uploads(directory, options.uploadLimit()),
        programs,
        jobs != null);
  }

  /**
   * Returns once it listens.
   *
   * @throws IOException with one line for the user, such as for a port in use
   */
  public static StandaloneSessionClusterEntrypoint start(SessionClusterOptions options)
      throws IOException {
    BusOptions link = new BusOptions(options.token(), options.heartbeatTimeout());
    JobStore jobs = openJobStore(options);
    StandaloneSessionClusterEntrypoint started =
        new StandaloneSessionClusterEntrypoint(options, link, createDirectory(), jobs);
    // The first thing on the loop, so that no client is told that a stored job is unknown.
    CompletableFuture<List<StoredJob>> unfinished = new CompletableFuture<>();
    CompletableFuture<?> unused =
        started.jobManager.read(
            dispatcher -> unfinished.join().stream().map(dispatcher::recoverJob).toList());
    try {
      started.port = started.bus.listen(options.host(), options.port());
      // Only now: a second JobManager that was started by mistake must not fence the first.
      unfinished.complete(started.takeOverJobs());
    } catch (IOException e) {
      unfinished.complete(List.of());
      started.close();
      throw e;
    }
    if (jobs != null) {
      started.lateVolume.start(jobs, started.directory, started::recover);
    }
    LeanVertx.onLoopEnded(started.vertx, started::onNetworkEnded);
    LOG.info("The JobManager listens on {}:{}", options.host(), started.port);
    return started;
  }

  private void recover(StoredJob job) {
    CompletableFuture<?> unused =
        jobManager.read(dispatcher -> List.of(dispatcher.recoverJob(job)));
  }

  private void onNetworkEnded() {
    if (!closed) {
      terminated.completeExceptionally(new IllegalStateException("Its network thread has died."));
    }
  }

  private static @Nullable JobStore openJobStore(SessionClusterOptions options) throws IOException {
    String location = options.storageDirectory();
    try {
      return location == null
          ? null
          : new JobStore(
              Storages::open,
              location,
              options.storageSettings(),
              ClusterKeys.ofUser(options.token()));
    } catch (InvalidJobException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private List<StoredJob> takeOverJobs() throws IOException {
    try {
      return jobs == null ? List.of() : jobs.takeOver(directory);
    } catch (InvalidJobException | FencedException e) {
      throw new IOException(e.getMessage(), e);
    } catch (IOException e) {
      throw new IOException(
          "Cannot use the storage directory (%s). Check its location and permissions."
              .formatted(Storages.describe(e)),
          e);
    }
  }

  private static Path createDirectory() throws IOException {
    try {
      return Files.createTempDirectory("millrace-jobmanager-");
    } catch (IOException e) {
      throw new IOException(
          "Cannot create a temporary directory (%s). Point java.io.tmpdir at one that can be written."
              .formatted(e),
          e);
    }
  }

  public int port() {
    return port;
  }

  /** Where it keeps uploads and the files of running jobs, until it is closed. */
  public Path directory() {
    return directory;
  }

  /**
   * Completes when it has been closed. If it fails, the JobManager has broken, and must be closed.
   */
  public CompletableFuture<Void> terminated() {
    return terminated;
  }

  /** Ends all jobs, tells their clients and the TaskManagers, and removes its files. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    lateVolume.close();
    jobManager.close();
    // Before the links close, which jobs would take for a reason to restart.
    loop.close();
    programs.close();
    bus.close();
    vertx.close().await();
    blobs.close();
    if (jobs != null) {
      jobs.close();
    }
    deleteFiles();
    terminated.complete(null);
  }

  private void deleteFiles() {
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(file);
      }
    } catch (IOException | UncheckedIOException e) {
      LOG.warn("Cannot delete {}: {}", directory, e.toString());
    }
  }
}
