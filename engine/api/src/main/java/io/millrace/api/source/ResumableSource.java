package io.millrace.api.source;

import java.util.Map;

/**
 * A source that compares its stored position with its input as that is now. Both methods run on the
 * JobManager before a job starts, while an earlier copy of it may still run, so they change
 * nothing. They may wait.
 */
public interface ResumableSource<T, S, E> extends Source<T, S, E> {
  /** Throws if the input cannot be read. It comes before a fresh start replaces an earlier run. */
  default void checkInput(Map<String, String> configuration) throws Exception {}

  /**
   * Returns the state that the enumerator goes on from.
   *
   * @throws InputChangedException if the job would read what the source does not name, or skip what
   *     it names
   */
  E resume(E state, ResumeContext<S> context) throws Exception;
}
