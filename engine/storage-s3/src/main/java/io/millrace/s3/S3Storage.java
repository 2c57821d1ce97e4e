package io.millrace.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.core.storage.Storage;
import io.millrace.core.storage.StoragePaths;
import io.millrace.s3.client.Body;
import io.millrace.s3.client.Bucket;
import io.millrace.s3.client.Upload;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;

/** The objects of a bucket whose keys begin with a directory's path. */
final class S3Storage implements Storage {
  private static final int CONFLICT = 409;
  private static final int MAX_CONFLICTS = 5;
  private static final long FIRST_PAUSE_MILLIS = 20;

  /** The metadata that tells which call of createIfAbsent made an object. */
  private static final String CREATOR = "millrace-creator";

  private final Bucket bucket;
  private final String prefix;

  S3Storage(Bucket bucket, String directory) {
    this.bucket = bucket;
    prefix = StoragePaths.prefixOf(directory);
  }

  @Override
  public String location() {
    String path = URLEncoder.encode(prefix, UTF_8).replace("%2F", "/").replace("+", "%20");
    return bucket.uri(path).replaceFirst("/$", "");
  }

  @Override
  public void write(String path, Content content) throws IOException {
    Upload upload = new Upload(bucket, key(path));
    try {
      content.writeTo(upload);
      upload.complete();
    } catch (IOException | RuntimeException e) {
      try {
        upload.abort();
      } catch (IOException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      throw e;
    }
  }

  @Override
  public boolean createIfAbsent(String path, byte[] content) throws IOException {
    String key = key(path);
    String creator = UUID.randomUUID().toString();
    PutObjectRequest.Builder put =
        PutObjectRequest.builder().ifNoneMatch("*").metadata(Map.of(CREATOR, creator));
    for (int conflicts = 0; ; conflicts++) {
      try {
        bucket.put("create", key, new Body(content), put);
        return true;
      } catch (Bucket.Refusal e) {
        if (e.status() == Bucket.PRECONDITION_FAILED) {
          // The SDK repeats a request whose answer was lost, and that one loses against the first.
          return isCreator(creator, key);
        }
        // A conflict says that another request was under way, and not who won.
        if (e.status() != CONFLICT || conflicts == MAX_CONFLICTS) {
          throw e;
        }
        pause(FIRST_PAUSE_MILLIS << conflicts);
      }
    }
  }

  @Override
  public InputStream read(String path, long offset) throws IOException {
    return bucket.read(key(path), offset, null);
  }

  @Override
  public List<String> list(String directory) throws IOException {
    return bucket.keys(prefix + StoragePaths.prefixOf(directory)).stream()
        .map(key -> key.substring(prefix.length()))
        // Consoles make empty objects that end with a slash, to show as folders.
        .filter(StoragePaths::isValid)
        .sorted()
        .toList();
  }

  @Override
  public void delete(String path) throws IOException {
    bucket.delete(key(path));
  }

  @Override
  public void close() {
    bucket.client().close();
  }

  private boolean isCreator(String creator, String key) throws IOException {
    return bucket.head(key).filter(head -> head.metadata().containsValue(creator)).isPresent();
  }

  private String key(String path) {
    return prefix + StoragePaths.checked(path);
  }

  private static void pause(long millis) throws InterruptedIOException {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while waiting for S3");
    }
  }
}
