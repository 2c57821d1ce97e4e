package io.millrace.flink.s3;

import io.millrace.api.InvalidJobException;
import io.millrace.s3.client.Bucket;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.RecoverableFsDataOutputStream;
import org.apache.flink.core.fs.RecoverableWriter;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** What FileSink writes with: a file is an upload, and committing it completes that. */
record S3Writer(Bucket bucket) implements RecoverableWriter {
  record Completion(Bucket bucket, OpenFile getRecoverable)
      implements RecoverableFsDataOutputStream.Committer {
    @Override
    public void commit() throws IOException {
      getRecoverable.complete(bucket);
    }

    @Override
    public void commitAfterRecovery() throws IOException {
      commit();
    }
  }

  @Override
  public RecoverableFsDataOutputStream open(Path path) throws IOException {
    return new PartStream(bucket, OpenFile.begin(bucket, S3FileSystem.keyOf(path)));
  }

  @Override
  public RecoverableFsDataOutputStream recover(ResumeRecoverable recoverable) throws IOException {
    OpenFile upload = (OpenFile) recoverable;
    PartStream stream =
        new PartStream(
            bucket,
            new OpenFile(upload.key(), upload.id(), upload.tags(), upload.bytes(), null, -1));
    if (upload.tail() != null) {
      try (InputStream tail = bucket.read(upload.tail(), 0, null)) {
        tail.transferTo(stream);
      } catch (NoSuchFileException e) {
        throw new InvalidJobException(
            "The snapshot has %s half written, but %s, which holds its end, is gone. If the job has committed that file since, start from its latest checkpoint or savepoint."
                .formatted(bucket.uri(upload.key()), bucket.uri(upload.tail())));
      }
    }
    return stream;
  }

  @Override
  public RecoverableFsDataOutputStream.Committer recoverForCommit(CommitRecoverable recoverable) {
    return new Completion(bucket, (OpenFile) recoverable);
  }

  @Override
  public boolean supportsResume() {
    return true;
  }

  @Override
  public boolean requiresCleanupOfRecoverableState() {
    return true;
  }

  @Override
  public boolean cleanupRecoverableState(ResumeRecoverable recoverable) throws IOException {
    String tail = ((OpenFile) recoverable).tail();
    if (tail != null) {
      bucket.delete(tail);
    }
    return tail != null;
  }

  @Override
  public SimpleVersionedSerializer<CommitRecoverable> getCommitRecoverableSerializer() {
    return new OpenFileFormat<>(CommitRecoverable.class);
  }

  @Override
  public SimpleVersionedSerializer<ResumeRecoverable> getResumeRecoverableSerializer() {
    return new OpenFileFormat<>(ResumeRecoverable.class);
  }
}
