package io.millrace.flink.input;

import static java.util.Objects.requireNonNull;

import io.millrace.api.source.InputChangedException;
import io.millrace.core.serialization.Bytes;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.connector.base.source.hybrid.HybridSource;
import org.apache.flink.connector.base.source.hybrid.HybridSourceEnumeratorState;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** A {@code HybridSource}, whose sources are its stages. */
final class HybridInput implements Input {
  private static final String FACTORY = "factory";

  private final HybridSource<?> source;
  private final List<?> entries;

  HybridInput(HybridSource<?> source) throws ReflectiveOperationException {
    this.source = source;
    entries = Members.get(source, "sources", List.class);
  }

  @Override
  public List<Serializable> opaqueParts() throws ReflectiveOperationException, IOException {
    List<Serializable> parts = new ArrayList<>();
    for (int stage = 0; stage < entries.size(); stage++) {
      parts.addAll(stage(stage, false).opaqueParts());
    }
    return parts;
  }

  @Override
  public void checkPresent() throws Exception {
    stage(0, false).checkPresent();
  }

  @Override
  public Fit fit(Position stored) throws Exception {
    Account.Stages stages = Account.as(Account.Stages.class, stored.account());
    Versioned enumerator = stored.enumerator();
    if (enumerator == null) {
      return Fit.asStored(false);
    }
    HybridSourceEnumeratorState state = enumerator.as(source.getEnumeratorCheckpointSerializer());
    int current = state.getCurrentSourceIndex();
    if (current >= entries.size()) {
      throw new InputChangedException(
          "It had got to its source number %d, and now has only %d."
              .formatted(current + 1, entries.size()));
    }
    Map<Integer, Account> accounts = new TreeMap<>(stages == null ? Map.of() : stages.accounts());
    Position.Progress left =
        source.getBoundedness() == Boundedness.BOUNDED
            ? Position.Progress.FINISHED
            : Position.Progress.PASSED;
    boolean knowsInput = current == entries.size() - 1;
    for (int stage = 0; stage < current; stage++) {
      knowsInput &=
          stage(stage, false)
              .fit(new Position(left, null, List.of(), accounts.get(stage), stored.destinations()))
              .knowsInput();
    }
    List<Versioned> splits =
        stored.splitsAs(source.getSplitSerializer()).stream()
            .filter(split -> split.sourceIndex() == current)
            .map(
                split ->
                    new Versioned(
                        split.wrappedSplitSerializerVersion(),
                        Bytes.wrap(split.wrappedSplitBytes())))
            .toList();
    Fit fit =
        stage(current, true)
            .fit(
                new Position(
                    stored.progress(),
                    inner(state),
                    splits,
                    accounts.get(current),
                    stored.destinations()));
    CoordinatorState amended = fit.amended();
    if (amended == null) {
      return Fit.asStored(knowsInput && fit.knowsInput());
    }
    accounts.compute(current, (stage, before) -> amended.account());
    return new Fit(
        knowsInput && fit.knowsInput(),
        new CoordinatorState(wrap(current, amended.enumerator()), new Account.Stages(accounts)),
        fit.hasSplits());
  }

  /**
   * A factory needs the enumerator of the stage before, except that of the stage which is {@code
   * restored}: Flink calls that one with none.
   */
  private Input stage(int index, boolean restored)
      throws ReflectiveOperationException, IOException {
    HybridSource.SourceFactory<?, ?, ?> factory =
        Members.get(entries.get(index), FACTORY, HybridSource.SourceFactory.class);
    if (restored || factory.getClass().getEnclosingClass() == HybridSource.class) {
      return Input.of(factory.create(() -> null));
    }
    boolean bounded = Members.find(entries.get(index), "boundedness") == Boundedness.BOUNDED;
    return new Unknown(bounded ? List.of(factory) : List.of());
  }

  private static Versioned inner(HybridSourceEnumeratorState state) {
    return new Versioned(
        state.getWrappedStateSerializerVersion(), Bytes.wrap(state.getWrappedState()));
  }

  /** Version 0 of Flink's format. Its class for the state has no public constructor. */
  private static Versioned wrap(int stage, Versioned inner) {
    ByteBuffer out = ByteBuffer.allocate(Integer.BYTES + inner.framedSize()).putInt(stage);
    return new Versioned(0, Bytes.wrap(inner.writeTo(out).array()));
  }

  @Override
  public Follower follow(@Nullable CoordinatorState restored, Alarm alarm) throws Exception {
    Stages stages = new Stages();
    HybridSourceEnumeratorState state =
        restored == null
            ? null
            : restored.enumerator().as(source.getEnumeratorCheckpointSerializer());
    Map<Integer, Account> stored =
        restored != null && restored.account() instanceof Account.Stages all
            ? all.accounts()
            : Map.of();
    for (int stage = 0; stage < entries.size(); stage++) {
      Account account = stored.get(stage);
      if (state != null && stage < state.getCurrentSourceIndex()) {
        stages.followers.put(stage, enumerator -> account);
      } else {
        CoordinatorState own =
            state != null && stage == state.getCurrentSourceIndex()
                ? new CoordinatorState(inner(state), account)
                : null;
        Members.set(entries.get(stage), FACTORY, stages.following(stage, own, alarm));
      }
    }
    return stages;
  }

  private final class Stages implements Follower {
    private final ConcurrentSkipListMap<Integer, Follower> followers =
        new ConcurrentSkipListMap<>();

    /** The stage's factory, made to follow the source that it gives. */
    @SuppressWarnings({"unchecked", "rawtypes"}) // As Flink keeps it.
    HybridSource.SourceFactory following(
        int stage, @Nullable CoordinatorState restored, Alarm alarm)
        throws ReflectiveOperationException {
      HybridSource.SourceFactory own =
          Members.get(entries.get(stage), FACTORY, HybridSource.SourceFactory.class);
      return context -> {
        Source made = own.create(context);
        try {
          followers.put(stage, Input.of(made).follow(restored, alarm));
        } catch (Exception e) {
          ExceptionUtils.rethrow(e);
        }
        return made;
      };
    }

    @Override
    public Account account(@Nullable Versioned enumerator) throws Exception {
      HybridSourceEnumeratorState state =
          enumerator == null ? null : enumerator.as(source.getEnumeratorCheckpointSerializer());
      Map<Integer, Account> accounts = new TreeMap<>();
      for (Map.Entry<Integer, Follower> stage : followers.entrySet()) {
        boolean current = state != null && stage.getKey() == state.getCurrentSourceIndex();
        Account account = stage.getValue().account(current ? inner(requireNonNull(state)) : null);
        if (account != null) {
          accounts.put(stage.getKey(), account);
        }
      }
      return new Account.Stages(accounts);
    }

    @Override
    public void readersRestart() throws IOException {
      if (!followers.isEmpty()) {
        followers.lastEntry().getValue().readersRestart();
      }
    }

    @Override
    public void close() throws Exception {
      for (Follower follower : followers.values()) {
        follower.close();
      }
    }
  }
}
