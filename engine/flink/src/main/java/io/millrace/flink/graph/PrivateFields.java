package io.millrace.flink.graph;

import java.lang.reflect.Field;

/** Reads what Flink's classes have no getter for. */
final class PrivateFields {
  private PrivateFields() {}

  static Object read(Class<?> type, String name, Object owner) {
    try {
      Field field = type.getDeclaredField(name);
      field.setAccessible(true);
      return field.get(owner);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This Flink has no field " + name + " in " + type, e);
    }
  }
}
