package io.millrace.jobmanager.entrypoint;

import io.millrace.api.InvalidJobException;
import io.millrace.core.joblog.FencedException;
import io.millrace.jobmanager.recovery.JobStore;
import io.millrace.jobmanager.recovery.StoredJob;
import io.millrace.protocol.link.DaemonThreads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A JobManager that starts before its volume is mounted finds no jobs, just as on a first start.
 * This takes them up when the volume appears.
 */
final class LateVolumeWatch implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LateVolumeWatch.class);
  private static final long INTERVAL_SECONDS = 1;

  private final ScheduledExecutorService clock =
      Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("millrace-storage-watch"));

  @SuppressWarnings("FutureReturnValueIgnored") // It runs until the clock is shut down.
  void start(JobStore jobs, Path scratch, Consumer<StoredJob> recover) {
    clock.scheduleWithFixedDelay(
        () -> look(jobs, scratch, recover), INTERVAL_SECONDS, INTERVAL_SECONDS, TimeUnit.SECONDS);
  }

  private void look(JobStore jobs, Path scratch, Consumer<StoredJob> recover) {
    try {
      if (!jobs.isNewAndUnused()) {
        clock.shutdown();
      } else if (jobs.wasReplaced()) {
        LOG.info("The storage directory has appeared, and its jobs are taken up.");
        jobs.takeOver(scratch).forEach(recover);
      }
    } catch (IOException | FencedException | InvalidJobException e) {
      LOG.warn("The storage directory cannot be read: {}", e.getMessage());
    }
  }

  @Override
  public void close() {
    clock.shutdown();
  }
}
