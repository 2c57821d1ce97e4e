package io.millrace.s3.client;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.CopyPartResult;
import software.amazon.awssdk.services.s3.model.UploadPartCopyRequest;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;

/**
 * A multipart upload, which shows as an object when it is completed. Its parts count from 1, and R2
 * wants all but the last to be of one size.
 *
 * <p>It is no place to keep data: MinIO removes it a day after it began, and R2 after a week.
 */
public record Multipart(Bucket bucket, String key, String id) {
  public static final int MAX_PARTS = 10_000;

  public static Multipart begin(Bucket bucket, String key) throws IOException {
    String id =
        bucket
            .send(
                "write",
                key,
                s3 -> s3.createMultipartUpload(it -> it.bucket(bucket.name()).key(key)))
            .uploadId();
    return new Multipart(bucket, key, id);
  }

  /** Returns the part's ETag. */
  public String send(int number, Body body) throws IOException {
    UploadPartRequest part =
        UploadPartRequest.builder()
            .bucket(bucket.name())
            .key(key)
            .uploadId(id)
            .partNumber(number)
            .contentMD5(body.md5())
            .build();
    return bucket.send("write", key, s3 -> s3.uploadPart(part, body.content())).eTag();
  }

  /**
   * Has the server take a part from another object, up to an exclusive end, and returns its ETag.
   */
  String copy(int number, String source, long start, long end) throws IOException {
    UploadPartCopyRequest part =
        UploadPartCopyRequest.builder()
            .sourceBucket(bucket.name())
            .sourceKey(source)
            .copySourceRange("bytes=" + start + "-" + (end - 1))
            .destinationBucket(bucket.name())
            .destinationKey(key)
            .uploadId(id)
            .partNumber(number)
            .build();
    CopyPartResult result =
        bucket.send("write", key, s3 -> s3.uploadPartCopy(part)).copyPartResult();
    return bucket.confirmed(key, result == null ? null : result.eTag());
  }

  public void complete(List<String> tags) throws IOException {
    List<CompletedPart> parts = new ArrayList<>();
    for (String tag : tags) {
      parts.add(CompletedPart.builder().partNumber(parts.size() + 1).eTag(tag).build());
    }
    bucket.confirmed(
        key,
        bucket
            .send(
                "write",
                key,
                s3 ->
                    s3.completeMultipartUpload(
                        it ->
                            it.bucket(bucket.name())
                                .key(key)
                                .uploadId(id)
                                .multipartUpload(upload -> upload.parts(parts))))
            .eTag());
  }

  /**
   * Drops the parts, which no listing shows but the bucket's owner pays for. It is safe to repeat.
   */
  public void abort() throws IOException {
    try {
      bucket.cleanUp(
          "abort the upload of",
          key,
          s3 -> s3.abortMultipartUpload(it -> it.bucket(bucket.name()).key(key).uploadId(id)));
    } catch (Bucket.Refusal e) {
      if (!e.isNoSuchUpload()) {
        throw e;
      }
    }
  }
}
