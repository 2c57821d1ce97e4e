package io.millrace.benchmarks.millrace;

import io.millrace.core.job.CheckpointSettings;
import io.millrace.core.job.RestartSettings;
import io.millrace.core.jobgraph.JobGraph;
import io.millrace.jobmanager.entrypoint.ClusterEntrypoint;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * What it costs the real JobManager to deploy an all-to-all job, to take a checkpoint, and to
 * restart the job from that after the loss of a TaskManager.
 *
 * @param heap the bytes that are live for the job, after all that
 * @param restored the tasks that were deployed from the checkpoint
 */
record WideJob(
    long deployNanos,
    long checkpointNanos,
    long failoverNanos,
    long heap,
    long messages,
    long bytes,
    long restored) {

  @SuppressWarnings("FutureReturnValueIgnored") // The job never ends.
  static WideJob run(int parallelism, Path checkpoints) throws Exception {
    JobGraph job =
        MillraceGraph.allToAll(
            parallelism,
            Map.of(
                CheckpointSettings.DIRECTORY.key(), checkpoints.toString(),
                CheckpointSettings.INTERVAL.key(), "10ms",
                RestartSettings.INITIAL_BACKOFF.key(), "1ms"));
    long heapBefore = liveHeap();
    try (SimulatedTaskManagers taskManagers = new SimulatedTaskManagers(job.vertices().get(1));
        ClusterEntrypoint jobManager =
            ClusterEntrypoint.startEmbedded(WideJob.class.getClassLoader())) {
      long start = System.nanoTime();
      for (int i = 0; i < parallelism / SimulatedTaskManagers.SLOTS; i++) {
        taskManagers.add(jobManager);
      }
      jobManager.submitJob(job, List.of());
      taskManagers.awaitTriggers(parallelism);
      long deployed = System.nanoTime();
      taskManagers.awaitTriggers(parallelism);
      long checkpointed = System.nanoTime();
      taskManagers.killTheFirst();
      taskManagers.add(jobManager);
      taskManagers.awaitTriggers(parallelism);
      long recovered = System.nanoTime();
      return new WideJob(
          deployed - start,
          checkpointed - deployed,
          recovered - checkpointed,
          liveHeap() - heapBefore,
          taskManagers.messages.get(),
          taskManagers.bytes.get(),
          taskManagers.restored.get());
    }
  }

  private static long liveHeap() {
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
