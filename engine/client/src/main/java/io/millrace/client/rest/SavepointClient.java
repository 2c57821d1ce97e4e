package io.millrace.client.rest;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.millrace.core.job.JobId;
import io.millrace.core.job.SavepointFormat;
import io.millrace.core.program.ClusterException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Takes savepoints, waits for them, and returns their paths. A null directory stands for the job's
 * own.
 */
public final class SavepointClient {
  private static final Duration POLL_PAUSE = Duration.ofMillis(50);

  private final RestConnection connection;
  private final @Nullable SavepointFormat format;

  /** It has no operation until the savepoint has ended. */
  record Answer(@Nullable Operation operation) {}

  record Operation(
      @Nullable String location, @JsonProperty("failure-cause") @Nullable Cause cause) {}

  record Cause(String message) {}

  SavepointClient(RestConnection connection) {
    this(connection, null);
  }

  private SavepointClient(RestConnection connection, @Nullable SavepointFormat format) {
    this.connection = connection;
    this.format = format;
  }

  /** Null stands for the format in the job's settings. */
  public SavepointClient in(@Nullable SavepointFormat format) {
    return new SavepointClient(connection, format);
  }

  public String take(JobId job, @Nullable String directory)
      throws ClusterException, InterruptedException {
    Map<String, @Nullable Object> body = new HashMap<>();
    body.put("target-directory", directory);
    return request(job, "savepoints", body);
  }

  /** Returns when the job has committed and ended. */
  public String stop(JobId job, @Nullable String directory, boolean drain)
      throws ClusterException, InterruptedException {
    Map<String, @Nullable Object> body = new HashMap<>();
    body.put("targetDirectory", directory);
    body.put("drain", drain);
    return request(job, "stop", body);
  }

  private String request(JobId job, String route, Map<String, @Nullable Object> body)
      throws ClusterException, InterruptedException {
    String trigger = JobId.random().hex();
    body.put("triggerId", trigger);
    body.put("formatType", format);
    try {
      connection.postJson("/jobs/" + job + "/" + route, body);
    } catch (IOException e) {
      throw connection.unreachable(e);
    }
    while (true) {
      Operation ended = poll("/jobs/" + job + "/savepoints/" + trigger);
      if (ended != null) {
        if (ended.cause() != null) {
          throw new ClusterException(ended.cause().message());
        }
        return requireNonNull(ended.location());
      }
      Thread.sleep(POLL_PAUSE.toMillis());
    }
  }

  private @Nullable Operation poll(String path) throws ClusterException {
    try {
      return connection.get(path, Answer.class).operation();
    } catch (IOException e) {
      throw new ClusterException(
          "Lost the JobManager at %s while it took the savepoint: %s. The savepoint is whole only if 'millrace inspect' can read it; 'millrace list' tells whether the job still runs."
              .formatted(connection.address(), RestConnection.describe(e)),
          e);
    }
  }
}
