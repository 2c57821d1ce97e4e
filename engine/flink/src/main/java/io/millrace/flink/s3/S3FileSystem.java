package io.millrace.flink.s3;

import io.millrace.s3.client.Bucket;
import io.millrace.s3.client.Copy;
import io.millrace.s3.client.Upload;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileAlreadyExistsException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.core.fs.BlockLocation;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.RecoverableWriter;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;

/** One bucket. A directory is there while it has objects below it. */
final class S3FileSystem extends FileSystem {
  private final URI root;

  private record Status(
      Path getPath, long getLen, long getModificationTime, boolean isDir, String eTag)
      implements ObjectStatus {
    static Status directory(Path path) {
      return new Status(path, 0, 0, true, "");
    }

    @Override
    public long getBlockSize() {
      return getLen;
    }

    @Override
    public short getReplication() {
      return 1;
    }

    @Override
    public long getAccessTime() {
      return getModificationTime;
    }
  }

  S3FileSystem(URI uri) {
    root = URI.create(uri.getScheme() + "://" + uri.getAuthority() + "/");
  }

  static String keyOf(Path path) {
    return path.toUri().getPath().replaceAll("^/|/$", "");
  }

  @Override
  public URI getUri() {
    return root;
  }

  @Override
  public Path getWorkingDirectory() {
    return new Path(root);
  }

  @Override
  public Path getHomeDirectory() {
    return new Path(root);
  }

  @Override
  public boolean isDistributedFS() {
    return true;
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    String key = keyOf(path);
    Optional<HeadObjectResponse> object = key.isEmpty() ? Optional.empty() : bucket().head(key);
    if (object.isPresent()) {
      return new Status(
          path,
          object.get().contentLength(),
          object.get().lastModified().toEpochMilli(),
          false,
          object.get().eTag());
    }
    Bucket bucket = bucket();
    if (key.isEmpty()
        || !bucket
            .send(
                "list",
                key,
                s3 -> s3.listObjectsV2(it -> it.bucket(bucket.name()).prefix(key + "/").maxKeys(1)))
            .contents()
            .isEmpty()) {
      return Status.directory(path);
    }
    throw new FileNotFoundException(path + " does not exist");
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    String key = keyOf(path);
    String prefix = key.isEmpty() ? "" : key + "/";
    Bucket bucket = bucket();
    List<ListObjectsV2Response> pages =
        bucket.send(
            "list",
            key,
            s3 ->
                s3
                    .listObjectsV2Paginator(
                        it -> it.bucket(bucket.name()).prefix(prefix).delimiter("/"))
                    .stream()
                    .toList());
    List<FileStatus> found = new ArrayList<>();
    for (ListObjectsV2Response page : pages) {
      page.commonPrefixes()
          .forEach(directory -> found.add(Status.directory(pathOf(directory.prefix()))));
      page.contents().stream()
          .filter(object -> !object.key().equals(prefix))
          .forEach(
              object ->
                  found.add(
                      new Status(
                          pathOf(object.key()),
                          object.size(),
                          object.lastModified().toEpochMilli(),
                          false,
                          object.eTag())));
    }
    return found.isEmpty() && !key.isEmpty() && bucket.head(key).isPresent()
        ? new FileStatus[] {getFileStatus(path)}
        : found.toArray(FileStatus[]::new);
  }

  /** None, so Flink reads a file as one split. */
  @Override
  public BlockLocation[] getFileBlockLocations(FileStatus file, long start, long length) {
    return new BlockLocation[0];
  }

  @Override
  public FSDataInputStream open(Path path) throws IOException {
    Bucket bucket = bucket();
    String key = keyOf(path);
    String version =
        bucket
            .head(key)
            .orElseThrow(() -> new FileNotFoundException(path + " does not exist"))
            .eTag();
    return new SeekingStream(offset -> bucket.read(key, offset, version));
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    return open(path);
  }

  @Override
  public FSDataOutputStream create(Path path, WriteMode mode) throws IOException {
    if (mode == WriteMode.NO_OVERWRITE && exists(path)) {
      throw new FileAlreadyExistsException(path.toString());
    }
    return new PlainStream(new Upload(bucket(), keyOf(path)));
  }

  @Override
  public RecoverableWriter createRecoverableWriter() throws IOException {
    return new S3Writer(bucket());
  }

  @Override
  public RecoverableWriter createRecoverableWriter(Map<String, String> options) throws IOException {
    return createRecoverableWriter();
  }

  @Override
  public boolean mkdirs(Path path) {
    return true;
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    if (!exists(path)) {
      return false;
    }
    if (!getFileStatus(path).isDir()) {
      bucket().delete(keyOf(path));
    } else if (recursive) {
      for (FileStatus child : listStatus(path)) {
        delete(child.getPath(), true);
      }
    } else {
      throw new IOException(path + " is a directory, and is not empty");
    }
    return true;
  }

  /** A copy and a deletion, so it is not atomic. */
  @Override
  public boolean rename(Path from, Path to) throws IOException {
    if (!exists(from)) {
      return false;
    }
    if (getFileStatus(from).isDir()) {
      for (FileStatus child : listStatus(from)) {
        rename(child.getPath(), new Path(to, child.getPath().getName()));
      }
      return true;
    }
    Copy.within(bucket(), keyOf(from), keyOf(to));
    return delete(from, false);
  }

  private Path pathOf(String key) {
    return new Path(root.getScheme(), root.getAuthority(), "/" + key);
  }

  private Bucket bucket() throws IOException {
    return S3Access.bucket(root.getAuthority());
  }
}
