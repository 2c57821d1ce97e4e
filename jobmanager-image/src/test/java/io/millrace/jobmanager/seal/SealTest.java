package io.millrace.jobmanager.seal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SealTest {
  private static final int SEGMENT = Seal.SEGMENT_BYTES;
  private static final Seal ONE = Seal.ofRandom("one");
  private static final Seal TWO = Seal.ofRandom("two");

  @ParameterizedTest
  @ValueSource(ints = {0, 1, SEGMENT - 1, SEGMENT, SEGMENT + 1, 3 * SEGMENT})
  void eitherKeyGivesTheContentBack(int length) throws Exception {
    byte[] content = new byte[length];
    new Random(length).nextBytes(content);
    byte[] sealed = encrypt(ONE.or(TWO), content);

    assertThat(decrypt(ONE, sealed)).isEqualTo(content);
    assertThat(decrypt(TWO, sealed)).isEqualTo(content);
    assertThat(encrypt(ONE.or(TWO), content)).isNotEqualTo(sealed);
  }

  @Test
  void anotherKeyIsToldFromDamage() throws IOException {
    byte[] sealed = encrypt(ONE, new byte[10]);
    assertThatThrownBy(() -> decrypt(TWO, sealed)).hasMessageContaining("another key");
    sealed[sealed.length - 1] ^= 1;
    assertThatThrownBy(() -> decrypt(ONE, sealed)).hasMessageContaining("damaged");
  }

  @Test
  void noChangedByteAndNoCutGoesUnnoticed() throws IOException {
    byte[] sealed = encrypt(ONE, new byte[10]);
    for (int i = 0; i < sealed.length; i++) {
      byte[] changed = sealed.clone();
      changed[i] ^= 1;
      byte[] cut = Arrays.copyOf(sealed, i);
      assertThatThrownBy(() -> decrypt(ONE, changed)).isInstanceOf(Seal.BrokenException.class);
      assertThatThrownBy(() -> decrypt(ONE, cut)).isInstanceOf(Seal.BrokenException.class);
    }
  }

  @Test
  void norDoesAMissingLastSegment() throws IOException {
    byte[] sealed = encrypt(ONE, new byte[2 * SEGMENT + 4]);
    byte[] cut = Arrays.copyOf(sealed, sealed.length - 4 - 16);
    assertThatThrownBy(() -> decrypt(ONE, cut)).hasMessageContaining("damaged");
  }

  private static byte[] encrypt(Seal seal, byte[] content) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    seal.encrypt(new ByteArrayInputStream(content), out);
    return out.toByteArray();
  }

  private static byte[] decrypt(Seal seal, byte[] sealed) throws Exception {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    seal.decrypt(new ByteArrayInputStream(sealed), out);
    return out.toByteArray();
  }
}
