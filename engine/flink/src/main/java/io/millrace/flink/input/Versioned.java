package io.millrace.flink.input;

import io.millrace.core.serialization.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** A split or an enumerator's state, as its source's serializer wrote it. */
record Versioned(int version, Bytes bytes) {
  static <T> Versioned of(T value, SimpleVersionedSerializer<T> serializer) throws IOException {
    return new Versioned(serializer.getVersion(), Bytes.wrap(serializer.serialize(value)));
  }

  /** Flink frames it with the version and the length. */
  static Versioned read(ByteBuffer in) {
    int version = in.getInt();
    byte[] bytes = new byte[in.getInt()];
    in.get(bytes);
    return new Versioned(version, Bytes.wrap(bytes));
  }

  int framedSize() {
    return 2 * Integer.BYTES + bytes.size();
  }

  ByteBuffer writeTo(ByteBuffer out) {
    return out.putInt(version).putInt(bytes.size()).put(bytes.array());
  }

  <T> T as(SimpleVersionedSerializer<T> serializer) throws IOException {
    return serializer.deserialize(version, bytes.array());
  }
}
