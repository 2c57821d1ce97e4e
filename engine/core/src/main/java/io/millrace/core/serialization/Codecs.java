package io.millrace.core.serialization;

import io.millrace.api.InvalidJobException;

/** Derives the codec of a class, once. */
final class Codecs {
  // A ClassValue keeps its entry in the class itself, so it goes with a job's class loader.
  private static final ClassValue<Codec> DERIVED =
      new ClassValue<>() {
        @Override
        protected Codec computeValue(Class<?> type) {
          try {
            return derive(type);
          } catch (UnsupportedTypeException e) {
            return new Refusal(type.getName(), e);
          }
        }
      };

  private Codecs() {}

  static Codec of(Class<?> type) {
    return DERIVED.get(type);
  }

  static boolean refuses(Codec codec) {
    return codec instanceof Refusal;
  }

  static Codec named(String name, ClassLoader userCode) {
    Codec container = Containers.named(name);
    if (container != null) {
      return container;
    }
    try {
      return of(Class.forName(name, false, userCode));
    } catch (ClassNotFoundException e) {
      throw new InvalidJobException(
          "A record holds a %s, but the job's jar has no such class. Add it to the jar."
              .formatted(name),
          e);
    }
  }

  private static Codec derive(Class<?> type) {
    if (type.isArray()) {
      return type.componentType().isPrimitive()
          ? PrimitiveArrayCodec.of(type.componentType())
          : new ObjectArrayCodec(type);
    }
    if (Enum.class.isAssignableFrom(type)) {
      // A constant with a body is an instance of a subclass.
      return type.isEnum() ? new EnumCodec(type) : of(type.getSuperclass());
    }
    if (Struct.isJdk(type)) {
      Codec value = Values.of(type);
      Codec known = value != null ? value : Containers.of(type);
      if (known != null) {
        return known;
      }
    }
    return new StructCodec(Struct.of(type));
  }

  /** Fails on a value rather than on its class, so that a field that stays null does no harm. */
  private record Refusal(String name, UnsupportedTypeException reason) implements Codec {
    @Override
    public void write(Object value, Walker walker, ByteWriter out) {
      throw reason;
    }

    @Override
    public Object read(Walker walker, ByteReader in) {
      throw reason;
    }

    @Override
    public Object copy(Object value, Walker walker) {
      throw reason;
    }

    @Override
    public long size(Object value, Walker walker) {
      throw reason;
    }
  }
}
