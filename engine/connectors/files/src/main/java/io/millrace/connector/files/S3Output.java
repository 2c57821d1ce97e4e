package io.millrace.connector.files;

import io.millrace.s3.client.Bucket;
import io.millrace.s3.client.Copy;
import io.millrace.s3.client.Multipart;
import io.millrace.s3.client.Upload;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.services.s3.model.MultipartUpload;

/**
 * Output on S3. A pending file is a whole object under a hidden name, since servers remove
 * unfinished uploads sooner than a job may be stopped for. A commit copies and deletes it.
 */
final class S3Output implements OutputStore {
  private static final Logger LOG = LoggerFactory.getLogger(S3Output.class);

  private final S3Buckets buckets;
  private boolean warned;

  private S3Output(Map<String, String> settings) {
    buckets = new S3Buckets(settings);
  }

  static OutputStore open(Map<String, String> settings) {
    return new S3Output(settings);
  }

  @Override
  public void createFolder(String root) {
    // S3 has no folders.
  }

  @Override
  public OpenFile create(String root, String folder, String name) {
    PendingFile file = new PendingFile(root + folder + name, root + PENDING + name, List.of());
    Upload upload = new Upload(buckets.of(root), S3Buckets.keyOf(file.pending()));
    return new OpenFile() {
      @Override
      public void writeLine(byte[] line) throws IOException {
        upload.write(line);
        upload.write('\n');
      }

      @Override
      public int memoryBytes() {
        return upload.memoryBytes();
      }

      @Override
      public PendingFile prepare() throws IOException {
        upload.complete();
        return file;
      }

      @Override
      public void discard() throws IOException {
        upload.abort();
      }
    };
  }

  @Override
  public void commit(PendingFile file) throws IOException {
    if (!file.parts().isEmpty()) {
      completeUpload(file);
      return;
    }
    Bucket bucket = buckets.of(file.location());
    String key = S3Buckets.keyOf(file.location());
    // A commit may have been cut short after its copy. The name is this file's alone.
    if (bucket.head(key).isEmpty()) {
      try {
        Copy.within(bucket, S3Buckets.keyOf(file.pending()), key);
      } catch (NoSuchFileException e) {
        // An attempt that was given up for dead may have been quicker.
        if (bucket.head(key).isEmpty()) {
          throw OutputStore.lost(
              file, "Leave objects whose names begin with a dot alone, in lifecycle rules too.");
        }
      }
    }
    remove(bucket, S3Buckets.keyOf(file.pending()));
  }

  private void completeUpload(PendingFile file) throws IOException {
    Multipart upload = uploadOf(file);
    try {
      upload.complete(file.parts());
    } catch (Bucket.Refusal e) {
      // Servers answer a repeated completion in various ways.
      if (upload.bucket().head(upload.key()).isPresent()) {
        return;
      }
      if (e.isNoSuchUpload()) {
        throw OutputStore.lost(file, "It was an unfinished upload, which the server has removed.");
      }
      throw e;
    }
  }

  @Override
  public void abort(PendingFile file) throws IOException {
    if (file.parts().isEmpty()) {
      remove(buckets.of(file.pending()), S3Buckets.keyOf(file.pending()));
    } else {
      uploadOf(file).abort();
    }
  }

  private Multipart uploadOf(PendingFile file) {
    return new Multipart(
        buckets.of(file.location()), S3Buckets.keyOf(file.location()), file.pending());
  }

  /** A hidden object costs money, which is no reason to stop a job. */
  private void remove(Bucket bucket, String key) throws IOException {
    try {
      bucket.delete(key);
    } catch (Bucket.Refusal e) {
      if (!e.isAccessDenied()) {
        throw e;
      }
      if (!warned) {
        warned = true;
        LOG.warn(
            "Hidden copies of the output stay; removing them needs s3:DeleteObject. {}",
            e.getMessage());
      }
    }
  }

  @Override
  public Optional<String> findCommitted(String root, Predicate<String> name) throws IOException {
    Bucket bucket = buckets.of(root);
    String prefix = S3Buckets.keyOf(root);
    try {
      return bucket.send(
          "list",
          prefix,
          s3 ->
              s3
                  .listObjectsV2Paginator(it -> it.bucket(bucket.name()).prefix(prefix))
                  .contents()
                  .stream()
                  .map(object -> object.key().substring(prefix.length()))
                  .filter(path -> name.test(nameOf(path)))
                  .filter(path -> !OutputStore.isHidden(path))
                  .findFirst());
    } catch (Bucket.Refusal e) {
      e.throwIfNoBucket();
      throw e;
    }
  }

  @Override
  public void discard(String root, Predicate<String> name) throws IOException {
    Bucket bucket = buckets.of(root);
    String hidden = S3Buckets.keyOf(root) + PENDING;
    abortUploads(bucket, S3Buckets.keyOf(root), name);
    for (String key : bucket.keys(hidden)) {
      if (name.test(key.substring(hidden.length()))) {
        remove(bucket, key);
      }
    }
  }

  /** Those of files that were still being written or copied. */
  private static void abortUploads(Bucket bucket, String prefix, Predicate<String> name)
      throws IOException {
    try {
      List<MultipartUpload> uploads =
          bucket.send(
              "list the uploads in",
              prefix,
              s3 ->
                  s3
                      .listMultipartUploadsPaginator(it -> it.bucket(bucket.name()).prefix(prefix))
                      .uploads()
                      .stream()
                      .filter(it -> name.test(nameOf(it.key())))
                      .toList());
      for (MultipartUpload upload : uploads) {
        new Multipart(bucket, upload.key(), upload.uploadId()).abort();
      }
    } catch (Bucket.Refusal e) {
      e.throwIfNoBucket();
      // Leftovers cost money but show nowhere, which is no reason to stop a job.
      LOG.warn(
          "Unfinished uploads are left to the bucket's lifecycle rule; removing them needs s3:ListBucketMultipartUploads and s3:AbortMultipartUpload. {}",
          e.getMessage());
    }
  }

  /** As {@link #create} had it. */
  private static String nameOf(String key) {
    String name = key.substring(key.lastIndexOf('/') + 1);
    return name.startsWith(PENDING) ? name.substring(PENDING.length()) : name;
  }

  @Override
  public void close() {
    buckets.close();
  }
}
