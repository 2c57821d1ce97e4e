package io.millrace.taskmanager.shuffle;

import io.millrace.core.job.SavepointFormat;
import io.millrace.core.serialization.ByteReader;
import io.millrace.core.serialization.ByteWriter;
import io.millrace.core.serialization.Bytes;
import io.millrace.core.serialization.RecordSerializer;
import io.millrace.protocol.task.CheckpointBarrier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A batch as bytes, in two parts. The header has the record count, the marks, and the timestamps if
 * there are any. The records are one run of the edge's serializer.
 */
public record EncodedBatch(Bytes header, Bytes records, int credits) implements Delivery {
  private static final Mark.Kind[] KINDS = Mark.Kind.values();

  @SuppressWarnings("EnumOrdinal") // The order of Mark.Kind is fixed for this.
  static Bytes header(int size, List<Mark> marks, long @Nullable [] timestamps) {
    ByteWriter header = new ByteWriter(16 + (timestamps == null ? 0 : size * Long.BYTES));
    header.writeVarInt(size);
    header.writeVarInt(marks.size());
    for (Mark mark : marks) {
      header.writeVarInt(mark.position());
      header.writeByte(mark.kind().ordinal());
      header.writeLong(mark.value());
      CheckpointBarrier barrier = mark.barrier();
      if (barrier != null) {
        header.writeLong(barrier.id());
        List.of(
                barrier.kind().name(),
                barrier.location(),
                barrier.directory(),
                barrier.format().name())
            .forEach(header::writeString);
      }
    }
    header.writeByte(timestamps == null ? 0 : 1);
    for (int i = 0; timestamps != null && i < size; i++) {
      header.writeLong(timestamps[i]);
    }
    return header.toBytes();
  }

  Batch decode(RecordSerializer serializer) {
    ByteReader head = new ByteReader(header.array());
    int size = head.readVarInt();
    List<Mark> marks = new ArrayList<>();
    for (int left = head.readVarInt(); left > 0; left--) {
      marks.add(readMark(head));
    }
    long[] timestamps = head.readByte() == 0 ? null : new long[size];
    for (int i = 0; timestamps != null && i < size; i++) {
      timestamps[i] = head.readLong();
    }
    ByteReader body = new ByteReader(records.array());
    Object[] decoded = new Object[size];
    serializer.reset();
    for (int i = 0; i < size; i++) {
      decoded[i] = serializer.deserialize(body);
    }
    return new Batch(decoded, timestamps, size, marks, credits);
  }

  private static Mark readMark(ByteReader in) {
    int position = in.readVarInt();
    Mark.Kind kind = KINDS[in.readByte()];
    long value = in.readLong();
    CheckpointBarrier barrier =
        kind != Mark.Kind.BARRIER
            ? null
            : new CheckpointBarrier(
                in.readLong(),
                CheckpointBarrier.Kind.valueOf(in.readString()),
                in.readString(),
                in.readString(),
                SavepointFormat.valueOf(in.readString()));
    return new Mark(position, kind, value, barrier);
  }
}
