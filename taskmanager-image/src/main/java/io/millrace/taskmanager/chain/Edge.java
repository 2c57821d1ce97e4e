package io.millrace.taskmanager.chain;

import io.millrace.api.InvalidJobException;
import io.millrace.core.spi.Output;

/** An operator's way to one consumer, or to all those of one output. */
abstract class Edge implements Output<Object> {
  /** Only a {@link SideOutputs} has any. */
  @Override
  public void collectSide(String sideOutput, Object value, long timestamp) {}

  /** Makes it copy each mutable record. One that leads out of the task always does. */
  void copyRecords() {}

  static InvalidJobException nullRecord() {
    return new InvalidJobException(
        "It emitted null, which is not a record. Use flatMap() and emit nothing, or wrap the value in a record.");
  }
}
