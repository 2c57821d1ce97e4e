package io.millrace.taskmanager.task;

import io.millrace.core.job.Failure;
import io.millrace.core.job.OutageException;
import io.millrace.core.storage.Storage;
import io.millrace.core.storage.Storages;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/**
 * Storage as a task sees it. The JobManager has seen every file that it tells a task to restore, so
 * one that cannot be opened is away, and not damaged.
 */
record TaskStorage(Storage storage) implements Storage {
  @Override
  public InputStream read(String path, long offset) throws IOException {
    try {
      return storage.read(path, offset);
    } catch (IOException e) {
      throw new OutageException(
          Failure.Blame.STORAGE,
          "Its state cannot be read (%s). Bring that storage back, or start from a savepoint."
              .formatted(Storages.describe(e)),
          e);
    }
  }

  @Override
  public String location() {
    return storage.location();
  }

  @Override
  public void write(String path, Content content) throws IOException {
    storage.write(path, content);
  }

  @Override
  public boolean createIfAbsent(String path, byte[] content) throws IOException {
    return storage.createIfAbsent(path, content);
  }

  @Override
  public List<String> list(String directory) throws IOException {
    return storage.list(directory);
  }

  @Override
  public void delete(String path) throws IOException {
    storage.delete(path);
  }

  @Override
  public void close() {
    storage.close();
  }
}
