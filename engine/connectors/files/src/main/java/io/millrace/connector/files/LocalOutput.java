package io.millrace.connector.files;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessMode;
import java.nio.file.DirectoryStream;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Output on a file system. Hidden files all lie in the root, so that leftovers are found without a
 * walk through years of folders. A commit renames one.
 */
final class LocalOutput implements OutputStore {
  private static final int BUFFER_BYTES = 32 << 10;

  @Override
  public void createFolder(String root) {
    Path folder = Locations.path(root);
    try {
      createDurably(folder);
      folder.getFileSystem().provider().checkAccess(folder, AccessMode.WRITE);
    } catch (IOException e) {
      throw LocalFaults.unwritable(folder, e);
    }
  }

  @Override
  public OpenFile create(String root, String folder, String name) throws IOException {
    String location = root + FolderNames.inUri(folder + name);
    return new HiddenFile(
        new PendingFile(location, root + FolderNames.inUri(PENDING + name), List.of()));
  }

  @Override
  public void commit(PendingFile file) throws IOException {
    Path committed = Locations.path(file.location());
    createDurably(parentOf(committed));
    try {
      Files.move(Locations.path(file.pending()), committed);
    } catch (NoSuchFileException e) {
      if (!Files.exists(committed)) {
        throw OutputStore.lost(
            file,
            "Leave files that begin with a dot alone, and give all TaskManagers the same volume.");
      }
    }
    sync(parentOf(committed));
  }

  @Override
  public void abort(PendingFile file) throws IOException {
    Files.deleteIfExists(Locations.path(file.pending()));
  }

  @Override
  public Optional<String> findCommitted(String root, Predicate<String> name) throws IOException {
    Path top = Locations.path(root);
    List<Path> found = new ArrayList<>();
    Files.walkFileTree(
        top,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            return !folder.equals(top) && OutputStore.isHidden(String.valueOf(folder.getFileName()))
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (!name.test(String.valueOf(file.getFileName()))) {
              return FileVisitResult.CONTINUE;
            }
            found.add(file);
            return FileVisitResult.TERMINATE;
          }

          /** What is missing, barred or a loop of links, such as lost+found, shows no output. */
          @Override
          public FileVisitResult visitFileFailed(Path file, IOException e) {
            return FileVisitResult.CONTINUE;
          }
        });
    return found.stream().findFirst().map(file -> top.relativize(file).toString());
  }

  @Override
  public void discard(String root, Predicate<String> name) throws IOException {
    try (DirectoryStream<Path> hidden =
        Files.newDirectoryStream(Locations.path(root), PENDING + "*")) {
      for (Path file : hidden) {
        if (name.test(String.valueOf(file.getFileName()).substring(PENDING.length()))) {
          Files.deleteIfExists(file);
        }
      }
    }
  }

  /** Checks first, as createDirectories refuses a link to a folder before Java 19. */
  private static void createDurably(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      createDurably(parentOf(folder));
      Files.createDirectories(folder);
      sync(parentOf(folder));
    }
  }

  /** Makes a folder's names durable. Only a POSIX system can open a folder, or needs to. */
  private static void sync(Path folder) throws IOException {
    if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      try (FileChannel channel = FileChannel.open(folder)) {
        channel.force(true);
      }
    }
  }

  private static Path parentOf(Path path) {
    return Objects.requireNonNull(path.getParent());
  }

  private static final class HiddenFile implements OpenFile {
    private final PendingFile file;
    private final Path path;
    private final FileChannel channel;
    private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);

    HiddenFile(PendingFile file) throws IOException {
      this.file = file;
      path = Locations.path(file.pending());
      channel = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    }

    @Override
    public void writeLine(byte[] line) throws IOException {
      int written = 0;
      while (line.length - written >= buffer.remaining()) {
        int length = buffer.remaining();
        buffer.put(line, written, length);
        written += length;
        drain();
      }
      buffer.put(line, written, line.length - written).put((byte) '\n');
    }

    @Override
    public int memoryBytes() {
      return BUFFER_BYTES;
    }

    @Override
    public PendingFile prepare() throws IOException {
      drain();
      channel.force(true);
      channel.close();
      sync(parentOf(path));
      return file;
    }

    @Override
    public void discard() throws IOException {
      channel.close();
      Files.deleteIfExists(path);
    }

    private void drain() throws IOException {
      buffer.flip();
      try {
        while (buffer.hasRemaining()) {
          channel.write(buffer);
        }
      } catch (IOException e) {
        throw new IOException("Cannot write to " + parentOf(path) + ": " + e.getMessage(), e);
      }
      buffer.clear();
    }
  }
}
