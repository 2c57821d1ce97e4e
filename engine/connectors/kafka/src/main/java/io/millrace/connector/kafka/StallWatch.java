package io.millrace.connector.kafka;

import io.millrace.api.functions.RuntimeContext;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RetriableException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Kafka's clients retry in silence. This shows in the job's status when a subtask has requests
 * outstanding and none is answered, so that the job can wait out an outage in plain sight.
 */
final class StallWatch implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(10);
  static final Duration RETRY_PAUSE = Duration.ofMillis(100);

  private static final Logger LOG = LoggerFactory.getLogger(StallWatch.class);

  private final Cluster cluster;
  private final RuntimeContext context;
  private final Supplier<String> diagnosis;
  private final AtomicLong begun = new AtomicLong();
  private final AtomicLong ended = new AtomicLong();
  private final ScheduledExecutorService clock =
      Executors.newSingleThreadScheduledExecutor(Threads.daemon("kafka-watch"));

  private volatile boolean blocked;

  // Only the clock's thread touches these.
  private long lastEnded;
  private long stalledSeconds;

  /** A call to a client that is safe to repeat. */
  @FunctionalInterface
  interface Call<R> {
    R call() throws ExecutionException, InterruptedException, IOException;
  }

  StallWatch(Cluster cluster, RuntimeContext context) {
    this(cluster, context, cluster::noAnswer);
  }

  /**
   * The diagnosis puts a stall into words. It runs on a thread of its own, and may wait a little.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The check cannot fail.
  StallWatch(Cluster cluster, RuntimeContext context, Supplier<String> diagnosis) {
    this.diagnosis = diagnosis;
    this.cluster = cluster;
    this.context = context;
    clock.scheduleWithFixedDelay(this::check, 1, 1, TimeUnit.SECONDS);
  }

  void begin() {
    begun.incrementAndGet();
  }

  void end() {
    ended.incrementAndGet();
  }

  /** Says whether part of the work is stuck, which is a stall whatever else is answered. */
  void setBlocked(boolean blocked) {
    this.blocked = blocked;
  }

  /** Part of a long call has been answered. */
  void progress() {
    begin();
    end();
  }

  /** Repeats a call until the cluster answers it. */
  <R> R await(Call<R> call) throws IOException, InterruptedException {
    begin();
    try {
      while (true) {
        try {
          return call.call();
        } catch (ExecutionException | KafkaException e) {
          if (!(e instanceof RetriableException || e.getCause() instanceof RetriableException)) {
            throw cluster.explain(e);
          }
          Thread.sleep(RETRY_PAUSE.toMillis());
        }
      }
    } finally {
      end();
    }
  }

  void run(Runnable call) throws IOException, InterruptedException {
    await(
        () -> {
          call.run();
          return true;
        });
  }

  private void check() {
    long answered = ended.get();
    if (blocked || (answered == lastEnded && begun.get() > answered)) {
      if (++stalledSeconds == PATIENCE.toSeconds()) {
        String problem = diagnosis.get();
        if (!clock.isShutdown()) {
          LOG.warn("'{}' is waiting: {}", context.getOperatorName(), problem);
          context.reportProblem(problem);
        }
      }
    } else {
      if (stalledSeconds >= PATIENCE.toSeconds()) {
        context.reportProblem(null);
      }
      stalledSeconds = 0;
    }
    lastEnded = answered;
  }

  @Override
  public void close() {
    clock.shutdownNow();
    context.reportProblem(null);
  }
}
