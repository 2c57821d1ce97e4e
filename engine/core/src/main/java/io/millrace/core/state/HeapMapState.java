package io.millrace.core.state;

import io.millrace.core.keys.Keys;
import io.millrace.core.serialization.DerivedSerializer;
import io.millrace.core.serialization.RecordSerializer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

final class HeapMapState<K, V> implements ListedMapState<K, V>, StoredForm {
  private final Cell<KeyTable<V>> cell;
  private final RecordSerializer keyCopier;
  private final Shippable values;

  HeapMapState(Cell<KeyTable<V>> cell, String name, ClassLoader userCode) {
    this.cell = cell;
    keyCopier = new DerivedSerializer(userCode);
    values = new Shippable(name, userCode);
  }

  @Override
  public @Nullable V get(K key) {
    KeyTable<V> table = cell.get();
    int slot = table == null ? -1 : table.find(key, Keys.hash(key));
    return table == null || slot < 0 ? null : table.get(slot);
  }

  @Override
  public void put(K key, V value) {
    boolean copies = values.needsCopy(value);
    int hash = Keys.hash(key);
    KeyTable<V> table = cell.get();
    if (table == null) {
      table = new KeyTable<>();
      cell.set(table);
    }
    int slot = table.find(key, hash);
    if (slot < 0) {
      table.insert(keyCopier.copy(key), hash, copies ? values.copyToReplace(value, null) : value);
    } else {
      table.set(slot, copies ? values.copyToReplace(value, table.get(slot)) : value);
    }
  }

  @Override
  public void remove(K key) {
    KeyTable<V> table = cell.get();
    int slot = table == null ? -1 : table.find(key, Keys.hash(key));
    if (table != null && slot >= 0) {
      table.remove(slot);
      if (table.size() == 0) {
        cell.set(null);
      }
    }
  }

  @Override
  @SuppressWarnings("unchecked") // Only keys of K are stored.
  public List<Map.Entry<K, V>> entries() {
    KeyTable<V> table = cell.get();
    if (table == null) {
      return List.of();
    }
    List<Map.Entry<K, V>> entries = new ArrayList<>(table.size());
    table.forEach((key, value) -> entries.add(Map.entry((K) keyCopier.copy(key), value)));
    // Removing through an iterator must fail, not change a copy in silence.
    return Collections.unmodifiableList(entries);
  }

  @Override
  public boolean isEmpty() {
    return cell.get() == null;
  }

  @Override
  public void clear() {
    cell.set(null);
  }

  @Override
  public void toRows(Object held, Consumer<List<Object>> rows) {
    ((KeyTable<?>) held)
        .forEach(
            (key, value) ->
                rows.accept(Arrays.asList(StoredForm.prepend(key, StoredForm.valuesOf(value)))));
  }

  @Override
  @SuppressWarnings("unchecked") // The row is one of toRows().
  public void addRow(List<Object> row) {
    put((K) row.get(0), StoredForm.<V>valueOf(row.subList(1, row.size())));
  }
}
