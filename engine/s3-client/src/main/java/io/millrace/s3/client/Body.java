package io.millrace.s3.client;

import java.io.ByteArrayInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import software.amazon.awssdk.core.sync.RequestBody;

/** What one request uploads: the first bytes of an array, which is not copied. */
public final class Body {
  private final byte[] bytes;
  private final int length;

  public Body(byte[] bytes) {
    this(bytes, bytes.length);
  }

  Body(byte[] bytes, int length) {
    this.bytes = bytes;
    this.length = length;
  }

  public int length() {
    return length;
  }

  /**
   * A bucket with Object Lock takes nothing without a checksum, and every server knows this one.
   */
  String md5() {
    try {
      MessageDigest md5 = MessageDigest.getInstance("MD5");
      md5.update(bytes, 0, length);
      return Base64.getEncoder().encodeToString(md5.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** It reads the array anew for each of the SDK's attempts. */
  RequestBody content() {
    return RequestBody.fromContentProvider(
        () -> new ByteArrayInputStream(bytes, 0, length), length, "application/octet-stream");
  }
}
