package io.millrace.connector.files;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.HexFormat;
import java.util.zip.CRC32C;

/**
 * A checksum of a file's first bytes, by which it is known on any machine. Its time would not do:
 * each pod has a copy of its own of a ConfigMap. Snapshots hold it, so it must not change.
 */
final class ContentTag {
  /** Up to here every byte counts. Of more, even samples from the first byte to the last do. */
  static final int WHOLE_BYTES = 1 << 20;

  private static final int SAMPLES = 32;
  private static final int SAMPLE_BYTES = 8 << 10;

  private ContentTag() {}

  /** A file that is shorter than {@code length} gets a tag that none of that length has. */
  static String of(FileChannel file, long length) throws IOException {
    boolean whole = length <= WHOLE_BYTES;
    long samples = whole ? (length + SAMPLE_BYTES - 1) / SAMPLE_BYTES : SAMPLES;
    ByteBuffer sample = ByteBuffer.allocate((int) Math.min(length, SAMPLE_BYTES));
    CRC32C checksum = new CRC32C();
    for (long i = 0; i < samples; i++) {
      long start = whole ? i * SAMPLE_BYTES : i * (length - SAMPLE_BYTES) / (SAMPLES - 1);
      sample.clear().limit((int) Math.min(SAMPLE_BYTES, length - start));
      while (sample.hasRemaining()) {
        if (file.read(sample, start + sample.position()) < 0) {
          return "short";
        }
      }
      checksum.update(sample.flip());
    }
    return HexFormat.of().toHexDigits((int) checksum.getValue());
  }
}
