package io.millrace.core.spi;

import io.millrace.api.sink.SinkStart;
import java.util.Optional;

/** An operator's factory that can tell whether a new run would repeat committed output. */
public interface OutputGuard {
  /** See {@link io.millrace.api.sink.CommittingSink#objectionTo}. */
  Optional<String> objectionTo(SinkStart start, ClassLoader userCode) throws Exception;
}
