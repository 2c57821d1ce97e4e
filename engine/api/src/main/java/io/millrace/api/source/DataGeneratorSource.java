package io.millrace.api.source;

import io.millrace.api.InvalidJobException;
import io.millrace.api.functions.RuntimeContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Emits one record for each index in a range. Subtasks take turns: of {@code p} subtasks, each has
 * every {@code p}th index, in rising order.
 */
public final class DataGeneratorSource<T>
    implements Source<T, DataGeneratorSource.Split, List<DataGeneratorSource.Split>> {
  private static final long serialVersionUID = 1L;

  /** The indexes {@code next}, {@code next + step}, and so on up to {@code last}. */
  public record Split(long next, long last, long step) {}

  private final GeneratorFunction<T> generator;
  private final long first;
  private final long last;
  private final double recordsPerSecond;

  private DataGeneratorSource(
      GeneratorFunction<T> generator, long first, long last, double recordsPerSecond) {
    this.generator = generator;
    this.first = first;
    this.last = last;
    this.recordsPerSecond = recordsPerSecond;
  }

  /** Generates the indexes from 0 to {@code count}, exclusive. */
  public static <T> DataGeneratorSource<T> bounded(long count, GeneratorFunction<T> generator) {
    if (count < 0) {
      throw new InvalidJobException("A generator's count is " + count + ". Make it 0 or more.");
    }
    return new DataGeneratorSource<>(generator, 0, count - 1, Double.POSITIVE_INFINITY);
  }

  /** Generates the indexes from 0 on, until the job is cancelled. */
  public static <T> DataGeneratorSource<T> unbounded(GeneratorFunction<T> generator) {
    return new DataGeneratorSource<>(generator, 0, Long.MAX_VALUE, Double.POSITIVE_INFINITY);
  }

  /** Emits the numbers from {@code from} to {@code to}, both included. */
  public static DataGeneratorSource<Long> sequence(long from, long to) {
    if (from > to) {
      throw new InvalidJobException(
          "A sequence from %d to %d runs backwards. Give the smaller number first."
              .formatted(from, to));
    }
    return new DataGeneratorSource<>(DataGeneratorSource::box, from, to, Double.POSITIVE_INFINITY);
  }

  /** The JIT can do without a box that is always new, but not one that may come from a cache. */
  @SuppressWarnings({
    "removal",
    "deprecation",
    "BoxedPrimitiveConstructor"
  }) // Java 25 no longer means to remove it.
  private static Long box(long index) {
    return new Long(index);
  }

  /** Returns this source, limited to a rate over all its subtasks together. */
  public DataGeneratorSource<T> perSecond(double records) {
    if (records <= 0 || Double.isNaN(records)) {
      throw new InvalidJobException("A generator's rate is " + records + ". Make it more than 0.");
    }
    return new DataGeneratorSource<>(generator, first, last, records);
  }

  @Override
  public Boundedness getBoundedness() {
    // Flink's users write a sequence up to Long.MAX_VALUE to mean an endless one.
    boolean endless = last == Long.MAX_VALUE && first < Long.MAX_VALUE / 2;
    return endless ? Boundedness.CONTINUOUS_UNBOUNDED : Boundedness.BOUNDED;
  }

  @Override
  public String describeInput() {
    String range = "the numbers from " + first + (last == Long.MAX_VALUE ? " on" : " to " + last);
    return first > last ? "empty" : range;
  }

  @Override
  public SplitEnumerator<Split, List<Split>> createEnumerator(
      SplitEnumeratorContext<Split> context, @Nullable List<Split> restored) {
    return new GeneratorEnumerator(
        context, restored != null ? restored : splits(context.currentParallelism()));
  }

  private List<Split> splits(int parallelism) {
    List<Split> splits = new ArrayList<>();
    for (int i = 0; i < parallelism && first <= last; i++) {
      if (Long.compareUnsigned(i, last - first) <= 0) {
        splits.add(new Split(first + i, last, parallelism));
      }
    }
    return splits;
  }

  @Override
  public SourceReader<T, Split> createReader(SourceReaderContext context) {
    RuntimeContext runtime = context.getRuntimeContext();
    Pace pace = Double.isInfinite(recordsPerSecond) ? null : new Pace(recordsPerSecond, runtime);
    return new GeneratorReader<>(generator, runtime, pace);
  }
}
