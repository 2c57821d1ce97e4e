package io.millrace.flink.s3;

import io.millrace.s3.client.Upload;
import java.io.IOException;
import org.apache.flink.core.fs.FSDataOutputStream;

/** Writes an object that appears when the stream is closed. */
final class PlainStream extends FSDataOutputStream {
  private final Upload upload;
  private long position;
  private boolean closed;

  PlainStream(Upload upload) {
    this.upload = upload;
  }

  @Override
  public void write(int value) throws IOException {
    upload.write(value);
    position++;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    upload.write(bytes, offset, length);
    position += length;
  }

  @Override
  public long getPos() {
    return position;
  }

  @Override
  public void flush() {}

  @Override
  public void sync() {}

  @Override
  public void close() throws IOException {
    if (!closed) {
      closed = true;
      upload.complete();
    }
  }
}
