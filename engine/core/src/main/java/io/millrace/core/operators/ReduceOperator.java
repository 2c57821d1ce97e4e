package io.millrace.core.operators;

import io.millrace.api.InvalidJobException;
import io.millrace.api.functions.KeySelector;
import io.millrace.api.functions.ReduceFunction;
import io.millrace.core.keys.Keys;
import io.millrace.core.serialization.DerivedSerializer;
import io.millrace.core.serialization.RecordSerializer;
import io.millrace.core.snapshot.RowSnapshot;
import io.millrace.core.spi.AsyncSnapshot;
import io.millrace.core.spi.OperatorContext;
import io.millrace.core.spi.RestoredState;
import io.millrace.core.state.HoldsState;
import io.millrace.core.state.KeyGroupRange;
import io.millrace.core.state.KeyRows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Keeps the fold of each key's records, and emits it after each one. */
final class ReduceOperator<T> extends OneInputOperator<ReduceFunction<T>, T, T>
    implements HoldsState, RowSnapshot.Reader {
  static final String STATE = "folded";

  private final OperatorContext context;
  private final KeySelector<T, ?> keySelector;
  private final KeyGroupRange range;
  private final RecordSerializer keyCopier;
  private final RecordSerializer records;
  private final KeyRows keys = new KeyRows();

  /** By the keys' rows. */
  private final List<T> folds = new ArrayList<>();

  ReduceOperator(
      ReduceFunction<T> function, KeySelector<T, ?> keySelector, OperatorContext context) {
    super(function, context);
    this.context = context;
    this.keySelector = keySelector;
    range = KeyGroupRange.of(context.runtime());
    keyCopier = new DerivedSerializer(context.userCode());
    records = new DerivedSerializer(context.userCode());
  }

  @Override
  public long entriesHeld() {
    return folds.size();
  }

  @Override
  @SuppressWarnings("unchecked") // A copy has the type of its original.
  public void processElement(T value, long timestamp) throws Exception {
    int row = keys.rowOf(keySelector.getKey(value), keyCopier);
    T folded = value;
    if (row == folds.size()) {
      // Refuses a key that is not this subtask's, which only a faulty key selector gives.
      range.indexOf(Keys.hash(keys.keyAt(row)));
      folds.add((T) records.copy(value));
    } else {
      folded = function.reduce(folds.get(row), value);
      if (folded == null) {
        throw returnedNull();
      }
      // The function may return one object for all keys.
      folds.set(row, (T) records.copy(folded));
    }
    output.collect(folded, timestamp);
  }

  @Override
  public AsyncSnapshot snapshotState(long checkpointId) {
    RowSnapshot rows = RowSnapshot.keyed(STATE, context.userCode());
    for (int row = 0; row < folds.size(); row++) {
      rows.add(keys.keyAt(row), folds.get(row));
    }
    return rows;
  }

  @Override
  public void restore(RestoredState restored) throws IOException {
    RowSnapshot.readKeyed(restored, STATE, context, this);
  }

  @Override
  @SuppressWarnings("unchecked") // The rows are those of snapshotState().
  public void row(List<Object> keyAndFold) {
    int row = keys.rowOf(keyAndFold.get(0), keyCopier);
    if (row == folds.size()) {
      folds.add((T) keyAndFold.get(1));
    }
  }

  static InvalidJobException returnedNull() {
    return new InvalidJobException("The reduce function returned null. Make it return a record.");
  }
}
