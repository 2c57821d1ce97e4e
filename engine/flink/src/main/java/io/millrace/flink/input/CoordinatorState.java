package io.millrace.flink.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.core.serialization.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.flink.runtime.source.coordinator.SourceCoordinatorSerdeUtils;
import org.jspecify.annotations.Nullable;

/**
 * What the coordinator of a source stores: the enumerator's state, and behind that the account.
 * Flink skips what follows the enumerator's state in version 0 of its format, so a savepoint with
 * an account still restores there.
 */
record CoordinatorState(Versioned enumerator, @Nullable Account account) {
  private static final int ACCOUNT_FOLLOWS = 0x4D524131; // "MRA1"

  static CoordinatorState decode(Bytes stored) throws IOException {
    ByteBuffer in = ByteBuffer.wrap(stored.array());
    in.getInt(); // Both versions go on alike.
    Versioned enumerator = Versioned.read(in);
    boolean hasAccount = in.remaining() >= Integer.BYTES && in.getInt() == ACCOUNT_FOLLOWS;
    return new CoordinatorState(
        enumerator, hasAccount ? Account.parse(UTF_8.decode(in).toString()) : null);
  }

  Bytes encode() throws IOException {
    byte[] json = account == null ? new byte[0] : account.toJson().getBytes(UTF_8);
    int behind = account == null ? 0 : Integer.BYTES + json.length;
    ByteBuffer out = ByteBuffer.allocate(Integer.BYTES + enumerator.framedSize() + behind);
    enumerator.writeTo(out.putInt(SourceCoordinatorSerdeUtils.VERSION_0));
    if (account != null) {
      out.putInt(ACCOUNT_FOLLOWS).put(json);
    }
    return Bytes.wrap(out.array());
  }
}
