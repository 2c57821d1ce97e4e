package io.millrace.jobmanager.seal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.core.job.Digests;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts files so that any one of its keys opens them. Any thread may call it.
 *
 * <p>A file is {@link #MAGIC}, a count of locks, the locks, and the content in segments. Each lock
 * is a nonce and the file's own random key, encrypted with one of the seal's. A segment's nonce is
 * its number, and only the last is short, so none can be moved or left out unnoticed.
 */
public final class Seal {
  /** Without the optimizing compiler, which a JobManager lacks, AES-GCM is four times as slow. */
  private static final String CIPHER = "ChaCha20-Poly1305";

  private static final byte[] MAGIC = "millrace-sealed 1\n".getBytes(UTF_8);
  private static final int KEY_BYTES = 32;
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BYTES = 16;
  private static final int LOCK_BYTES = NONCE_BYTES + KEY_BYTES + TAG_BYTES;
  static final int SEGMENT_BYTES = 64 << 10;
  private static final int PBKDF2_ROUNDS = 100_000;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final List<byte[]> keys;

  /** A file does not open, and would not at another try. */
  public static final class BrokenException extends Exception {
    private static final long serialVersionUID = 1L;

    private final boolean otherKey;

    private BrokenException(boolean otherKey) {
      super(otherKey ? "It is encrypted with another key" : "It is damaged");
      this.otherKey = otherKey;
    }

    /** Otherwise the file is damaged, or of a later release. */
    public boolean needsOtherKey() {
      return otherKey;
    }
  }

  private Seal(List<byte[]> keys) {
    this.keys = keys;
  }

  /** For a secret that a machine drew, and that nobody can guess. */
  public static Seal ofRandom(String secret) {
    return new Seal(List.of(Digests.sha256().digest(("millrace seal " + secret).getBytes(UTF_8))));
  }

  /** For a secret that a person may have chosen. It is slow, so that guessing is too. */
  static Seal ofChosen(String secret, byte[] salt) {
    PBEKeySpec spec = new PBEKeySpec(secret.toCharArray(), salt, PBKDF2_ROUNDS, KEY_BYTES * 8);
    try {
      SecretKeyFactory pbkdf2 = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256");
      return new Seal(List.of(pbkdf2.generateSecret(spec).getEncoded()));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("The JDK has PBKDF2", e);
    }
  }

  /** A seal with the keys of both. */
  Seal or(Seal other) {
    return new Seal(Stream.concat(keys.stream(), other.keys.stream()).toList());
  }

  public void encrypt(InputStream plain, OutputStream sealed) throws IOException {
    byte[] fileKey = random(KEY_BYTES);
    sealed.write(MAGIC);
    sealed.write(keys.size());
    for (byte[] key : keys) {
      byte[] nonce = random(NONCE_BYTES);
      sealed.write(nonce);
      sealed.write(crypt(Cipher.ENCRYPT_MODE, key, nonce, fileKey).orElseThrow());
    }
    for (long number = 0; ; number++) {
      byte[] segment = plain.readNBytes(SEGMENT_BYTES);
      sealed.write(crypt(Cipher.ENCRYPT_MODE, fileKey, nonce(number), segment).orElseThrow());
      if (segment.length < SEGMENT_BYTES) {
        return;
      }
    }
  }

  /** If it throws, {@code plain} may have got the start of the content. */
  public void decrypt(InputStream sealed, OutputStream plain) throws IOException, BrokenException {
    List<byte[]> locks = readLocks(sealed);
    byte[] fileKey =
        keys.stream()
            .flatMap(key -> unlock(key, locks).stream())
            .findFirst()
            .orElseThrow(() -> new BrokenException(/* otherKey= */ true));
    for (long number = 0; ; number++) {
      byte[] segment = sealed.readNBytes(SEGMENT_BYTES + TAG_BYTES);
      if (segment.length < TAG_BYTES) {
        throw damaged();
      }
      byte[] content =
          crypt(Cipher.DECRYPT_MODE, fileKey, nonce(number), segment).orElseThrow(Seal::damaged);
      plain.write(content);
      if (content.length < SEGMENT_BYTES) {
        return;
      }
    }
  }

  /** Whether each of this seal's keys opens the file, and no other does. */
  public boolean fitsExactly(InputStream sealed) throws IOException, BrokenException {
    List<byte[]> locks = readLocks(sealed);
    return locks.size() == keys.size()
        && keys.stream().allMatch(key -> unlock(key, locks).isPresent());
  }

  private static List<byte[]> readLocks(InputStream sealed) throws IOException, BrokenException {
    int count = Arrays.equals(sealed.readNBytes(MAGIC.length), MAGIC) ? sealed.read() : 0;
    if (count < 1) {
      throw damaged();
    }
    List<byte[]> locks = new ArrayList<>();
    while (locks.size() < count) {
      byte[] lock = sealed.readNBytes(LOCK_BYTES);
      if (lock.length < LOCK_BYTES) {
        throw damaged();
      }
      locks.add(lock);
    }
    return locks;
  }

  private static Optional<byte[]> unlock(byte[] key, List<byte[]> locks) {
    return locks.stream()
        .flatMap(
            lock ->
                crypt(
                    Cipher.DECRYPT_MODE,
                    key,
                    Arrays.copyOf(lock, NONCE_BYTES),
                    Arrays.copyOfRange(lock, NONCE_BYTES, LOCK_BYTES))
                    .stream())
        .findFirst();
  }

  /** Empty if the input was not encrypted with this key and nonce, or has changed since. */
  private static Optional<byte[]> crypt(int mode, byte[] key, byte[] nonce, byte[] input) {
    try {
      Cipher cipher = Cipher.getInstance(CIPHER);
      cipher.init(mode, new SecretKeySpec(key, "ChaCha20"), new IvParameterSpec(nonce));
      return Optional.of(cipher.doFinal(input));
    } catch (AEADBadTagException e) {
      return Optional.empty();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("The JDK has " + CIPHER, e);
    }
  }

  private static byte[] nonce(long segment) {
    return ByteBuffer.allocate(NONCE_BYTES).putLong(segment).array();
  }

  static byte[] random(int length) {
    byte[] bytes = new byte[length];
    RANDOM.nextBytes(bytes);
    return bytes;
  }

  private static BrokenException damaged() {
    return new BrokenException(/* otherKey= */ false);
  }
}
