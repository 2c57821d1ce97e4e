package io.millrace.s3.client;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes an object with one part in memory: in one request if it fits, and otherwise in many. */
public final class Upload extends OutputStream {
  /** S3 wants at least 5 MiB in every part but the last. */
  public static final int PART_BYTES = 8 << 20;

  private static final int FIRST_BUFFER_BYTES = 16 << 10;

  private final Bucket bucket;
  private final String key;
  private final List<String> tags = new ArrayList<>();
  private byte[] buffer = new byte[FIRST_BUFFER_BYTES];
  private int size;
  private @Nullable Multipart parts;

  public Upload(Bucket bucket, String key) {
    this.bucket = bucket;
    this.key = key;
  }

  @Override
  public void write(int value) throws IOException {
    makeRoom();
    buffer[size++] = (byte) value;
  }

  @Override
  public void write(byte[] source, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, source.length);
    for (int done = 0; done < length; ) {
      makeRoom();
      int count = Math.min(length - done, buffer.length - size);
      System.arraycopy(source, offset + done, buffer, size, count);
      size += count;
      done += count;
    }
  }

  public int memoryBytes() {
    return buffer.length;
  }

  /** Makes the object appear. Closing the stream does not, as that also follows a failure. */
  public void complete() throws IOException {
    if (parts == null) {
      bucket.put(key, new Body(buffer, size));
    } else {
      sendPart();
      parts.complete(tags);
    }
  }

  /** Drops the parts sent so far. */
  public void abort() throws IOException {
    if (parts != null) {
      parts.abort();
    }
  }

  private void makeRoom() throws IOException {
    if (size == PART_BYTES) {
      sendPart();
    } else if (size == buffer.length) {
      buffer = Arrays.copyOf(buffer, Math.min(PART_BYTES, 2 * size));
    }
  }

  private void sendPart() throws IOException {
    if (tags.size() == Multipart.MAX_PARTS) {
      throw new IOException(
          "Cannot write %s: it is over the limit of %d MiB for one file. Raise the parallelism."
              .formatted(bucket.uri(key), Multipart.MAX_PARTS * (PART_BYTES >> 20)));
    }
    if (parts == null) {
      parts = Multipart.begin(bucket, key);
    }
    tags.add(parts.send(tags.size() + 1, new Body(buffer, size)));
    size = 0;
  }
}
