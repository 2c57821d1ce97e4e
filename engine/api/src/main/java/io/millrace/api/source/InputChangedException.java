package io.millrace.api.source;

import io.millrace.api.InvalidJobException;

/**
 * A source's input is not what its stored position belongs to. The message is a sentence that names
 * the difference; before a start, the engine adds the ways on.
 */
public final class InputChangedException extends InvalidJobException {
  private static final long serialVersionUID = 1L;

  public InputChangedException(String difference) {
    super(difference);
  }
}
