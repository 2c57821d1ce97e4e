package io.millrace.connector.files;

import io.millrace.api.source.InputChangedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** The bytes of the version of a file that was taken. It gives out none of another version. */
final class LocalStream extends InputStream {
  private final InputFile file;
  private final Path path;
  private final FileChannel channel;
  private long checkedAt = -1;

  LocalStream(InputFile file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
    path = Locations.path(file.location());
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return readNBytes(one, 0, 1) == 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    int count = channel.read(ByteBuffer.wrap(target, offset, length));
    // After the read, since cp writes over the file that is open here.
    long modified = path.toFile().lastModified();
    if (modified != checkedAt && !file.tag().isEmpty()) {
      if (!ContentTag.of(channel, file.size()).equals(file.tag())) {
        throw new InputChangedException(
            "The input %s has changed since the job began to read it. Leave it unchanged until the job has read it."
                .formatted(file.shown()));
      }
      checkedAt = modified;
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
