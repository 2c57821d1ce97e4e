package io.millrace.operator.decision;

import java.util.Arrays;

/** The stable reasons of conditions and events. */
public enum Reason {
  DEPLOYING("Deploying", false),
  WAITING_FOR_JOB("WaitingForJob", false),
  RUNNING("Running", false),
  FINISHED("Finished", false),
  SUSPENDED("Suspended", false),
  CHECKING("Checking", false),
  UPGRADING("Upgrading", false),
  RESCALING("Rescaling", false),
  SUSPENDING("Suspending", false),
  SAVEPOINT_TAKEN("SavepointTaken", false),
  SAVEPOINT_FAILED("SavepointFailed", true),
  CHECK_FAILED("CheckFailed", true),
  ROLLED_BACK("RolledBack", true),
  RESCALE_REFUSED("RescaleRefused", true),
  STATE_WOULD_BE_LOST("StateWouldBeLost", true),
  STARTING_WITHOUT_STATE("StartingWithoutState", true),
  TOO_MANY_TASK_MANAGERS("TooManyTaskManagers", true),
  TASK_MANAGER_HUNG("TaskManagerHung", true),
  RESTARTING("Restarting", true),
  STOPPING("Stopping", true),
  JOB_MANAGER_AWAY("JobManagerAway", true),
  FAILED("Failed", true),
  INVALID_SPEC("InvalidSpec", true),
  REQUEST_REFUSED("RequestRefused", true),
  IMAGE_PULL_FAILED("ImagePullFailed", true),
  UNSCHEDULABLE("Unschedulable", true),
  POD_NOT_STARTING("PodNotStarting", true),
  POD_CRASHED("PodCrashed", true),
  OUT_OF_MEMORY("OutOfMemory", true);

  private final String text;
  private final boolean warning;

  Reason(String text, boolean warning) {
    this.text = text;
    this.warning = warning;
  }

  public String text() {
    return text;
  }

  public boolean isWarning() {
    return warning;
  }

  /** A reason that another version of the operator wrote counts as deploying. */
  static Reason parse(String text) {
    return Arrays.stream(values())
        .filter(reason -> reason.text.equals(text))
        .findAny()
        .orElse(DEPLOYING);
  }
}
