package io.millrace.jobmanager.recovery;

import static java.util.Objects.requireNonNull;

import io.millrace.api.InvalidJobException;
import io.millrace.core.hosting.JobApi;
import io.millrace.core.job.CheckpointSettings;
import io.millrace.core.job.JobSettings;
import io.millrace.core.jobgraph.JobGraph;
import io.millrace.core.joblog.Entry;
import io.millrace.core.joblog.FencedException;
import io.millrace.core.joblog.JobLog;
import io.millrace.core.joblog.Summary;
import io.millrace.core.storage.Storage;
import io.millrace.jobmanager.checkpoint.CheckpointDirectory;
import io.millrace.jobmanager.snapshot.Snapshot;
import io.millrace.jobmanager.snapshot.Snapshots;
import io.millrace.protocol.blob.BlobKey;
import io.millrace.protocol.kubernetes.JobDefinition;
import io.millrace.protocol.task.TaskDeploymentDescriptor.SharedStorage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Claims a job's log and decides what the job starts from. It waits for storage, and records a
 * start only after everything that could refuse the job has been checked.
 */
public final class JobStarter {
  /** Its being there shows a TaskManager that it sees the JobManager's directory. */
  private static final String MARKER = "marker";

  /** A running job may delete its checkpoint between the reading of the log and of that. */
  private static final int READ_ATTEMPTS = 5;

  private final Durability durability;
  private final JobGraph job;
  private final List<Path> jars;
  private final List<BlobKey> jarKeys;
  private final String freshToken;

  public JobStarter(Durability durability, JobGraph job, List<Path> jars, List<BlobKey> jarKeys) {
    this.durability = durability;
    this.job = job;
    this.jars = jars;
    this.jarKeys = jarKeys;
    freshToken = CheckpointSettings.FRESH_START.from(job.configuration());
  }

  /**
   * After an {@link IOException} it may be called again. A refusal is an {@link
   * InvalidJobException}.
   */
  public Start start() throws IOException, FencedException {
    checkOperatorKnowsDirectory();
    String location = durability.directoryOf(job).orElse(null);
    if (location == null) {
      String savepoint = givenSavepoint(null);
      Snapshot snapshot = savepoint == null ? null : find(savepoint);
      return run(snapshot, snapshot == null ? null : "Started from " + snapshot.describe() + ".");
    }
    Storage storage = open(location);
    boolean kept = false;
    try {
      Start start = startIn(storage);
      kept = start instanceof Start.Run;
      return start;
    } finally {
      if (!kept) {
        storage.close();
      }
    }
  }

  /**
   * Throws what {@link #start} would for state that does not fit the job. It claims and writes
   * nothing, so the job's predecessor may be running.
   */
  public void rehearse() throws IOException {
    checkOperatorKnowsDirectory();
    Snapshot snapshot = null;
    for (int attempt = 1; attempt <= READ_ATTEMPTS; attempt++) {
      try {
        snapshot = snapshotToStartFrom();
        break;
      } catch (InvalidJobException e) {
        if (attempt == READ_ATTEMPTS) {
          throw e;
        }
      }
    }
    if (snapshot != null) {
      fit(snapshot);
    }
  }

  /** A program for Flink often turns checkpoints on, and leaves the directory to its cluster. */
  private void checkOperatorKnowsDirectory() {
    JobDefinition flinkJob = durability.flinkJob();
    if (flinkJob != null
        && JobSettings.API.from(job.configuration()) == JobApi.FLINK
        && CheckpointSettings.isOn(job.configuration())
        && !CheckpointSettings.isOn(flinkJob.configuration())) {
      throw new InvalidJobException(
          "The job turns checkpoints on, and its FlinkJob has no directory for them. Set spec.checkpointing.directory.");
    }
  }

  private @Nullable Snapshot snapshotToStartFrom() throws IOException {
    String location = durability.directoryOf(job).orElse(null);
    String savepoint = givenSavepoint(null);
    if (location != null) {
      try (Storage storage = open(location)) {
        Summary summary = JobLog.read(storage).orElse(null);
        Summary.Recorded<Entry.Start> recorded =
            summary == null ? null : summary.start().orElse(null);
        savepoint = givenSavepoint(recorded);
        if (summary != null && recorded != null && !asksForNewRun(recorded, savepoint)) {
          Entry.Checkpoint latest = summary.latestCheckpoint().orElse(null);
          if (latest != null) {
            return Snapshots.read(storage, latest);
          }
          savepoint = recorded.entry().savepoint();
        }
      }
    }
    return savepoint == null ? null : find(savepoint);
  }

  private Start startIn(Storage storage) throws IOException, FencedException {
    if (storage.location().equals(givenSavepoint(null))) {
      throw new InvalidJobException(
          "%s names the job's own directory, from which it resumes by itself. Remove the setting."
              .formatted(CheckpointSettings.SAVEPOINT.key()));
    }
    String fingerprint = Fingerprint.of(job, jarKeys);
    JobStore jobs = durability.jobs();
    if (jobs != null) {
      refuseIfOvertaken(storage, jobs.runsOf(job.id(), storage.location()), fingerprint);
    }
    JobDefinition flinkJob = durability.flinkJob();
    JobLog log = JobLog.claim(storage, flinkJob == null ? 0 : flinkJob.deployment());
    log.retain(CheckpointSettings.RETAINED.from(job.configuration()));
    Summary summary = log.summary();
    Entry.Start recorded = summary.start().map(Summary.Recorded::entry).orElse(null);
    String savepoint = givenSavepoint(summary.start().orElse(null));
    boolean resumes = summary.start().filter(start -> !asksForNewRun(start, savepoint)).isPresent();
    if (resumes && summary.hasFinished(fingerprint)) {
      return new Start.AlreadyFinished(
          "The job '%s' has already finished with this jar and these arguments, so it does not run again. To start afresh, %s."
              .formatted(
                  job.name(),
                  flinkJob == null
                      ? "give 'millrace run' --fresh, or set "
                          + CheckpointSettings.FRESH_START.key()
                          + " to a new value"
                      : "set spec.job.upgradeMode to stateless and change spec.restartNonce"));
    }
    Entry.Start current;
    Start.Run run;
    if (recorded != null && resumes && !(summary.ending().orElse(null) instanceof Entry.Finished)) {
      current = recorded;
      run = resume(storage, recorded, summary);
    } else {
      current =
          new Entry.Start(
              RunIds.next(
                  job.id(), log.epoch(), freshToken, recorded == null ? null : recorded.runId()),
              savepoint);
      run =
          begin(
              storage,
              savepoint,
              resumes ? "The job had finished with another jar or other arguments. " : "");
    }
    if (flinkJob != null) {
      new StoredJob(job, jars).storeAsDeployment(storage, log, requireNonNull(durability.seal()));
    }
    if (!current.equals(recorded)) {
      log.append(current);
    }
    if (jobs != null) {
      jobs.started(job.id(), storage.location(), current.runId());
    }
    String marker = MARKER + "/" + current.runId();
    storage.createIfAbsent(marker, new byte[] {'\n'});
    Start.Claim claim =
        new Start.Claim(
            new CheckpointDirectory(storage, log, fingerprint),
            log.epoch(),
            current.runId(),
            summary.lastCheckpointId(),
            new SharedStorage(storage.location(), marker));
    return new Start.Run(run.job(), run.restored(), claim, run.origin());
  }

  /**
   * A fenced job stays stored. Taken up later, its savepoint, token or fingerprint would look new,
   * and undo the work of the job that fenced it.
   */
  private static void refuseIfOvertaken(Storage storage, List<String> ownRuns, String fingerprint)
      throws IOException {
    Summary summary = ownRuns.isEmpty() ? null : JobLog.read(storage).orElse(null);
    if (summary == null) {
      return;
    }
    boolean otherRun =
        summary.start().filter(start -> !ownRuns.contains(start.entry().runId())).isPresent();
    boolean finishedByOther =
        summary.ending().orElse(null) instanceof Entry.Finished
            && !summary.hasFinished(fingerprint);
    if (otherRun || finishedByOther) {
      throw new InvalidJobException(
          "The job is not taken up, since another has been started in %s after it. Submit it again if it is to run."
              .formatted(storage.location()));
    }
  }

  /** A savepoint or a token counts once, so the same command after a crash resumes. */
  private boolean asksForNewRun(Summary.Recorded<Entry.Start> start, @Nullable String savepoint) {
    Entry.Start recorded = start.entry();
    JobDefinition flinkJob = durability.flinkJob();
    return (flinkJob != null
            && flinkJob.takeover().afresh()
            && start.deploymentNumber() != flinkJob.deployment())
        || (savepoint != null && !savepoint.equals(recorded.savepoint()))
        || (!freshToken.isEmpty() && !RunIds.hasUsed(recorded.runId(), freshToken));
  }

  private Start.Run resume(Storage storage, Entry.Start recorded, Summary summary)
      throws IOException {
    Entry.Checkpoint latest = summary.latestCheckpoint().orElse(null);
    if (latest == null) {
      return begin(storage, recorded.savepoint(), "The job has no checkpoint yet. ");
    }
    Snapshot snapshot = Snapshots.read(storage, latest);
    return run(snapshot, "Resumed from " + snapshot.describe() + ".");
  }

  private Start.Run begin(Storage storage, @Nullable String savepoint, String preface)
      throws IOException {
    Snapshot snapshot = savepoint == null ? null : find(savepoint);
    return run(
        snapshot,
        "%sStarted from %s, with checkpoints in %s."
            .formatted(
                preface,
                snapshot == null ? "the beginning" : snapshot.describe(),
                storage.location()));
  }

  private Start.Run run(@Nullable Snapshot snapshot, @Nullable String origin) throws IOException {
    if (snapshot == null) {
      return new Start.Run(job, null, null, origin);
    }
    RestoreCheck.Fitted fitted = fit(snapshot);
    try (Storage files = open(snapshot.location())) {
      Snapshots.checkFiles(files, fitted.snapshot().metadata());
    }
    return new Start.Run(fitted.job(), fitted.snapshot(), null, origin);
  }

  private RestoreCheck.Fitted fit(Snapshot snapshot) {
    try {
      return RestoreCheck.fit(job, snapshot);
    } catch (InvalidJobException e) {
      throw durability.flinkJob() == null
          ? e
          : new InvalidJobException(
              e.getMessage() + " To start afresh, set spec.job.upgradeMode to stateless.", e);
    }
  }

  /** Its absolute location, which is the same however the path was written. */
  private @Nullable String givenSavepoint(Summary.@Nullable Recorded<Entry.Start> earlier)
      throws IOException {
    JobDefinition flinkJob = durability.flinkJob();
    String initial =
        flinkJob == null || earlier != null ? null : flinkJob.takeover().initialSavepoint();
    String path =
        initial != null ? initial : CheckpointSettings.SAVEPOINT.from(job.configuration());
    if (path.isEmpty()) {
      return null;
    }
    try (Storage storage = open(Snapshots.withoutMetadata(path))) {
      return storage.location();
    }
  }

  private Snapshot find(String savepoint) throws IOException {
    return Snapshots.find(durability.opener(), savepoint, job.configuration());
  }

  private Storage open(String location) throws IOException {
    return durability.opener().open(location, job.configuration());
  }
}
