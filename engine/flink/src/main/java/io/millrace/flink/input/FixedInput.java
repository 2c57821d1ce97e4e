package io.millrace.flink.input;

import io.millrace.api.source.InputChangedException;
import io.millrace.core.operators.source.SourceDigest;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource.NumberSequenceSplit;
import org.apache.flink.connector.datagen.functions.FromElementsGeneratorFunction;
import org.apache.flink.connector.datagen.functions.IndexLookupGeneratorFunction;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.jspecify.annotations.Nullable;

/** Numbers, or values that are written in the program. How fast they come does not count. */
record FixedInput(NumberSequenceSource numbers, String description) implements Input {
  static FixedInput of(NumberSequenceSource numbers) {
    return new FixedInput(numbers, range(numbers.getFrom(), numbers.getTo()));
  }

  static FixedInput of(DataGeneratorSource<?> source)
      throws ReflectiveOperationException, IOException {
    NumberSequenceSource numbers = Members.get(source, "numberSource", NumberSequenceSource.class);
    Object function = source.getGeneratorFunction();
    if (function instanceof FromElementsGeneratorFunction
        || function instanceof IndexLookupGeneratorFunction) {
      return new FixedInput(numbers, elements(numbers.getTo() + 1, function));
    }
    // Any other function is like a map after the source, which an upgrade may change.
    return of(numbers);
  }

  static String range(long from, long to) {
    return "the numbers from %d to %d".formatted(from, to);
  }

  /** Each of Flink's functions for a collection keeps it in the same way. */
  static String elements(long count, Object function)
      throws ReflectiveOperationException, IOException {
    return "%d values (%s)"
        .formatted(count, digest(Members.get(function, "elementsSerialized", byte[].class)));
  }

  /** Short, since it is shown. */
  static String digest(Serializable values) throws IOException {
    String digest = SourceDigest.of(values);
    return "checksum " + digest.substring(digest.length() - 12);
  }

  static void compare(@Nullable Account stored, String description) {
    Account.Fixed was = Account.as(Account.Fixed.class, stored);
    if (was != null && !was.description().equals(description)) {
      throw new InputChangedException(
          "It was %s, and is now %s.".formatted(was.description(), description));
    }
  }

  @Override
  public Fit fit(Position stored) throws IOException {
    compare(stored.account(), description);
    List<NumberSequenceSplit> unread = stored.splitsAs(numbers.getSplitSerializer());
    Versioned enumerator = stored.enumerator();
    if (enumerator != null) {
      unread.addAll(enumerator.as(numbers.getEnumeratorCheckpointSerializer()));
    }
    // Without an account, this is all that shows.
    for (NumberSequenceSplit split : unread) {
      if (split.from() < numbers.getFrom() || split.to() > numbers.getTo()) {
        throw new InputChangedException(
            "It has yet to read %s, and is now %s."
                .formatted(range(split.from(), split.to()), description));
      }
    }
    return Fit.asStored(true);
  }

  @Override
  public Follower follow(@Nullable CoordinatorState restored, Alarm alarm) {
    return enumerator -> new Account.Fixed(description);
  }
}
