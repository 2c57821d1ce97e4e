package io.millrace.s3.client;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import software.amazon.awssdk.services.s3.model.CopyObjectRequest;
import software.amazon.awssdk.services.s3.model.CopyObjectResult;

/** Has the server copy an object of any size within a bucket. The copy appears whole. */
public final class Copy {
  /**
   * The most for one request. AWS allows 5 GB, but a server may be silent while it copies, and that
   * must end well before the client gives up.
   */
  private static final long PIECE_BYTES = 256 << 20;

  private Copy() {}

  /** It throws a {@link NoSuchFileException} if the source is missing. */
  public static void within(Bucket bucket, String from, String to) throws IOException {
    within(bucket, from, to, PIECE_BYTES);
  }

  static void within(Bucket bucket, String from, String to, long pieceBytes) throws IOException {
    long size =
        bucket
            .head(from)
            .orElseThrow(() -> new NoSuchFileException(bucket.uri(from)))
            .contentLength();
    if (size <= pieceBytes) {
      atOnce(bucket, from, to);
    } else {
      long piece = Math.max(pieceBytes, size / Multipart.MAX_PARTS + 1);
      inParts(Multipart.begin(bucket, to), from, size, piece);
    }
  }

  private static void atOnce(Bucket bucket, String from, String to) throws IOException {
    CopyObjectRequest copy =
        CopyObjectRequest.builder()
            .sourceBucket(bucket.name())
            .sourceKey(from)
            .destinationBucket(bucket.name())
            .destinationKey(to)
            .build();
    CopyObjectResult result =
        bucket.send("write", to, s3 -> s3.copyObject(copy)).copyObjectResult();
    bucket.confirmed(to, result == null ? null : result.eTag());
  }

  private static void inParts(Multipart upload, String from, long size, long piece)
      throws IOException {
    try {
      List<String> tags = new ArrayList<>();
      for (long start = 0; start < size; start += piece) {
        tags.add(upload.copy(tags.size() + 1, from, start, Math.min(size, start + piece)));
      }
      upload.complete(tags);
    } catch (IOException e) {
      try {
        upload.abort();
      } catch (IOException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      throw e;
    }
  }
}
