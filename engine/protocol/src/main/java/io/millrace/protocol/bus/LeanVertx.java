package io.millrace.protocol.bus;

import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.dns.AddressResolverOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.internal.VertxInternal;
import java.util.concurrent.TimeUnit;

/** Makes the Vert.x instance of a process. Its threads are daemons, so {@code main} must wait. */
public final class LeanVertx {
  private LeanVertx() {}

  /** With one event loop, which is enough for the control plane. */
  public static Vertx create() {
    return create(1);
  }

  /**
   * Runs an action when one of its event loops has ended: after a close, or of an error, which
   * leaves a process that runs and answers nobody.
   */
  public static void onLoopEnded(Vertx vertx, Runnable action) {
    ((VertxInternal) vertx)
        .nettyEventLoopGroup()
        .forEach(loop -> loop.terminationFuture().addListener(done -> action.run()));
  }

  public static Vertx create(int eventLoops) {
    return Vertx.vertx(
        new VertxOptions()
            .setEventLoopPoolSize(eventLoops)
            .setWorkerPoolSize(2)
            .setInternalBlockingPoolSize(2)
            .setUseDaemonThread(true)
            // Loading classes under a CPU limit takes seconds, and is no fault.
            .setMaxEventLoopExecuteTime(10)
            .setMaxEventLoopExecuteTimeUnit(TimeUnit.SECONDS)
            // Both would write to the root file system, which is read-only in a pod.
            .setFileSystemOptions(
                new FileSystemOptions()
                    .setFileCachingEnabled(false)
                    .setClassPathResolvingEnabled(false))
            // A Service may appear late, or come back with another address.
            .setAddressResolverOptions(
                new AddressResolverOptions()
                    .setCacheNegativeTimeToLive(0)
                    .setCacheMaxTimeToLive(1)
                    .setQueryTimeout(1_000)));
  }
}
