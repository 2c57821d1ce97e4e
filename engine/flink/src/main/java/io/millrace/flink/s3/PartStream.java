package io.millrace.flink.s3;

import io.millrace.s3.client.Bucket;
import io.millrace.s3.client.Upload;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.core.fs.RecoverableFsDataOutputStream;
import org.apache.flink.core.fs.RecoverableWriter;

/** Writes an upload in parts of one size. It holds one part in memory. */
final class PartStream extends RecoverableFsDataOutputStream {
  private final Bucket bucket;
  private final ByteArrayOutputStream rest = new ByteArrayOutputStream();
  private OpenFile upload;

  PartStream(Bucket bucket, OpenFile upload) {
    this.bucket = bucket;
    this.upload = upload;
  }

  @Override
  public void write(int value) throws IOException {
    rest.write(value);
    sendIfFull();
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    for (int done = 0; done < length; ) {
      int count = Math.min(length - done, Upload.PART_BYTES - rest.size());
      rest.write(bytes, offset + done, count);
      done += count;
      sendIfFull();
    }
  }

  private void sendIfFull() throws IOException {
    if (rest.size() >= Upload.PART_BYTES) {
      send();
    }
  }

  private void send() throws IOException {
    upload = upload.withPart(bucket, rest.toByteArray());
    rest.reset();
  }

  @Override
  public long getPos() {
    return upload.bytes() + rest.size();
  }

  @Override
  public RecoverableWriter.ResumeRecoverable persist() throws IOException {
    return rest.size() == 0 ? upload : upload.withTail(bucket, rest.toByteArray());
  }

  @Override
  public Committer closeForCommit() throws IOException {
    if (rest.size() > 0 || upload.tags().isEmpty()) {
      send();
    }
    return new S3Writer.Completion(bucket, upload);
  }

  @Override
  public void flush() {}

  @Override
  public void sync() {}

  /** An upload that is not committed stays, since a checkpoint may name it. */
  @Override
  public void close() {}
}
