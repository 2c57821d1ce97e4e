package io.millrace.core.state;

import io.millrace.api.InvalidJobException;
import io.millrace.core.serialization.Copier;
import io.millrace.core.serialization.DerivedSerializer;
import io.millrace.core.serialization.RecordSerializer;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks each class that goes into a state at first sight, long before a snapshot needs it. For a
 * state on the heap it also copies what is mutable, as a state on disk does by storing it.
 */
public final class Shippable {
  private final String state;
  private final RecordSerializer serializer;
  private final Set<Class<?>> seen = new HashSet<>();
  private final Copier copier = new Copier();
  private @Nullable Class<?> last;
  private boolean lastIsImmutable;

  public Shippable(String state, ClassLoader userCode) {
    this.state = state;
    this.serializer = new DerivedSerializer(userCode);
  }

  static <T> T notNull(@Nullable T value, String state) {
    if (value == null) {
      throw new InvalidJobException(
          "The state '" + state + "' was given null. Leave it out, or remove the entry.");
    }
    return value;
  }

  public <T> T check(T value) {
    Object content =
        value instanceof Expiring<?> expiring ? expiring.value() : notNull(value, state);
    if (content.getClass() != last) {
      last = content.getClass();
      lastIsImmutable = Copier.handsOver(last);
      if (seen.add(last)) {
        checkNew(content);
      }
    }
    return value;
  }

  /** Checks a value, and says whether it must be copied before it is kept. */
  boolean needsCopy(Object value) {
    check(value);
    return !lastIsImmutable;
  }

  @SuppressWarnings("unchecked") // A copy has the type of its original.
  <T> T copyToReplace(T value, @Nullable T held) {
    if (value instanceof Expiring<?> next) {
      Object before = held instanceof Expiring<?> expiring ? expiring.value() : null;
      return (T) new Expiring<>(copier.copyToReplace(next.value(), before), next.expiresAt());
    }
    return copier.copyToReplace(value, held);
  }

  private void checkNew(Object content) {
    try {
      serializer.estimateSize(content);
    } catch (InvalidJobException e) {
      throw new InvalidJobException(
          "The state '" + state + "' cannot be stored. " + e.getMessage(), e);
    }
  }
}
