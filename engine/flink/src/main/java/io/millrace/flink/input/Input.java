package io.millrace.flink.input;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.connector.base.source.hybrid.HybridSource;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.connector.file.src.FileSource;
import org.jspecify.annotations.Nullable;

/** What one of Flink's sources reads. The defaults are for a source that cannot tell. */
interface Input {
  /**
   * How a source goes on.
   *
   * @param knowsInput whether it would have noticed input that it has not read
   * @param amended replaces the coordinator's state
   * @param hasSplits whether that has taken over the splits of the readers
   */
  record Fit(boolean knowsInput, @Nullable CoordinatorState amended, boolean hasSplits) {
    static Fit asStored(boolean knowsInput) {
      return new Fit(knowsInput, null, false);
    }
  }

  /** Keeps the account while the source runs. */
  interface Follower {
    Follower NONE = enumerator -> null;

    /**
     * The account to store with this state of the enumerator, which is null once that is closed.
     */
    @Nullable Account account(@Nullable Versioned enumerator) throws Exception;

    /** Readers are about to go on from a checkpoint. */
    default void readersRestart() throws IOException {}

    default void close() throws Exception {}
  }

  /** Stands in for a source of any other kind. */
  record Unknown(List<Serializable> opaqueParts) implements Input {}

  static Input of(Source<?, ?, ?> source) throws ReflectiveOperationException, IOException {
    if (source instanceof NumberSequenceSource numbers) {
      return FixedInput.of(numbers);
    }
    if (source instanceof DataGeneratorSource<?> generator) {
      return FixedInput.of(generator);
    }
    if (source instanceof FileSource<?> files) {
      return new FileInput(files);
    }
    if (source instanceof HybridSource<?> hybrid) {
      return new HybridInput(hybrid);
    }
    if (KafkaConnector.isKnown(source)) {
      return new KafkaInput(new KafkaConnector(source));
    }
    // An endless source outlives many versions of its job, so its enumerator must follow them.
    return new Unknown(
        source.getBoundedness() == Boundedness.BOUNDED ? List.of(source) : List.of());
  }

  /** The job's own objects that decide what is read, and can only be compared by a digest. */
  default List<Serializable> opaqueParts() throws ReflectiveOperationException, IOException {
    return List.of();
  }

  /** Throws an {@link InvalidJobException} if a start from the beginning is bound to fail. */
  default void checkPresent() throws Exception {}

  /** Throws an {@link InputChangedException} for a difference that it cannot make right. */
  default Fit fit(Position stored) throws Exception {
    return Fit.asStored(false);
  }

  /** It is called before the enumerator is made, and may hook into the source. */
  default Follower follow(@Nullable CoordinatorState restored, Alarm alarm) throws Exception {
    return Follower.NONE;
  }
}
