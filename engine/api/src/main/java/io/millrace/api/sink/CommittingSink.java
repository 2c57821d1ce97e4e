package io.millrace.api.sink;

import io.millrace.api.functions.RuntimeContext;
import java.util.Optional;

/**
 * A sink whose output appears exactly once. Its writers write out of sight and then prepare; what
 * they prepared is committed only when the whole job can no longer go back before it.
 *
 * @param <C> a committable: names prepared output. It is shipped as records are.
 */
public interface CommittingSink<T, C> extends Sink<T> {

  @Override
  CommittingSinkWriter<T, C> createWriter(RuntimeContext context) throws Exception;

  Committer<C> createCommitter(RuntimeContext context) throws Exception;

  /**
   * Says why a run may not start from here: it would write again what an earlier run has committed.
   * The job is then refused with these words. A job that resumes from its own checkpoint is not
   * asked.
   *
   * <p>It is called on the JobManager, which ignores what it throws as the output may be out of its
   * reach, and in subtask 0 before the writer is made. It must change nothing.
   */
  default Optional<String> objectionTo(SinkStart start) throws Exception {
    return Optional.empty();
  }

  /**
   * Where it writes, as a person would say it, and with no secret. A bounded job does not resume
   * with another destination, since neither would then hold its whole result.
   */
  default Optional<String> destination() {
    return Optional.empty();
  }

  /**
   * False if its settings make output appear at once, and it commits only what a snapshot from
   * other settings holds. An endless job may then use it without checkpoints.
   */
  default boolean holdsBackOutput() {
    return true;
  }
}
