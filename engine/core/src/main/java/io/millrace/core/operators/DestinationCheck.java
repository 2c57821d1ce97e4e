package io.millrace.core.operators;

import io.millrace.core.job.RestartSettings;
import io.millrace.core.spi.StartCheck;
import org.jspecify.annotations.Nullable;

/** Keeps a bounded job from leaving a part of its result in one place, and the rest in another. */
public final class DestinationCheck {
  private DestinationCheck() {}

  /** {@code now} is null for a sink that does not say where it writes. */
  public static StartCheck.Verdict of(@Nullable String now, StartCheck check) {
    String before = check.earlier() == null ? null : check.earlier().note();
    boolean splitsResult =
        check.run() == StartCheck.Run.SAME
            && RestartSettings.BOUNDED.from(check.configuration())
            && now != null
            && before != null
            && !before.equals(now);
    String difference =
        splitsResult ? "It wrote to %s, and now writes to %s.".formatted(before, now) : null;
    return new StartCheck.Verdict(now, difference, false, null);
  }
}
