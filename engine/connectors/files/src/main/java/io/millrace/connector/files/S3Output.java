package io.millrace.connector.files;

import io.millrace.s3.client.Bucket;
import io.millrace.s3.client.Upload;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.services.s3.model.MultipartUpload;

/**
 * Output on S3. A file is a multipart upload, which no listing shows until a commit completes it.
 */
final class S3Output implements OutputStore {
  private static final Logger LOG = LoggerFactory.getLogger(S3Output.class);

  private final S3Buckets buckets;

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
    String location = root + folder + name;
    Upload upload = new Upload(buckets.of(location), S3Buckets.keyOf(location));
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
        Upload.Parts parts = upload.sendRest();
        return new PendingFile(location, parts.uploadId(), parts.tags());
      }

      @Override
      public void discard() throws IOException {
        upload.abort();
      }
    };
  }

  @Override
  public void commit(PendingFile file) throws IOException {
    Bucket bucket = buckets.of(file.location());
    String key = S3Buckets.keyOf(file.location());
    try {
      Upload.complete(bucket, key, new Upload.Parts(file.pending(), file.parts()));
    } catch (Bucket.Refusal e) {
      // Servers answer a repeated completion in various ways. The name is this upload's alone.
      if (bucket.head(key).isPresent()) {
        return;
      }
      if (e.isNoSuchUpload()) {
        throw OutputStore.lost(
            file, "A lifecycle rule must not abort uploads sooner than a job may be stopped for.");
      }
      throw e;
    }
  }

  @Override
  public void abort(PendingFile file) throws IOException {
    Upload.abort(buckets.of(file.location()), S3Buckets.keyOf(file.location()), file.pending());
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
                  .filter(path -> name.test(path.substring(path.lastIndexOf('/') + 1)))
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
    String prefix = S3Buckets.keyOf(root);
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
                      .filter(it -> name.test(it.key().substring(it.key().lastIndexOf('/') + 1)))
                      .toList());
      for (MultipartUpload upload : uploads) {
        Upload.abort(bucket, upload.key(), upload.uploadId());
      }
    } catch (Bucket.Refusal e) {
      e.throwIfNoBucket();
      // Leftovers cost money but show nowhere, which is no reason to stop a job.
      LOG.warn(
          "Unfinished uploads are left to the bucket's lifecycle rule; removing them needs s3:ListBucketMultipartUploads and s3:AbortMultipartUpload. {}",
          e.getMessage());
    }
  }

  @Override
  public void close() {
    buckets.close();
  }
}
