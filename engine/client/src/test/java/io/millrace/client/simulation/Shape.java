package io.millrace.client.simulation;

import io.millrace.api.DataStream;
import io.millrace.api.StreamExecutionEnvironment;
import io.millrace.api.functions.Collector;
import io.millrace.api.functions.KeyedProcessFunction;
import io.millrace.api.state.StateStore;
import io.millrace.api.state.ValueState;
import io.millrace.client.local.Graphs;
import io.millrace.core.jobgraph.JobGraph;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** The jobs that are simulated. Each reads numbered records once, and commits a line for each. */
enum Shape {
  /** Counts by key behind a shuffle, so barriers must be aligned. */
  KEYED,
  /** Each subtask is a region, and a split goes back to the enumerator when one fails. */
  REGIONS,
  /** One source ends early, and checkpoints go on without it. */
  UNEVEN;

  static final int RECORDS = 60;
  static final int MAX_PARALLELISM = 3;
  private static final int KEYS = 5;
  private static final int SHORT_SOURCE = 6;

  private static final Map<Size, JobGraph> GRAPHS = new HashMap<>();

  private record Size(Shape shape, int parallelism, int records, String uid) {}

  JobGraph graph(int parallelism) {
    return graph(parallelism, RECORDS, "long");
  }

  /** With another end or uid for its main source. */
  JobGraph graph(int parallelism, int records, String uid) {
    return GRAPHS.computeIfAbsent(
        new Size(this, parallelism, records, uid),
        unused ->
            Graphs.of("simulated", env -> build(env.setParallelism(parallelism), records, uid)));
  }

  private void build(StreamExecutionEnvironment env, int records, String uid) {
    DataStream<Integer> ids =
        env.fromSource(new Ranges(this == UNEVEN ? SHORT_SOURCE : 0, records), "Long").uid(uid);
    if (this == UNEVEN) {
      ids = ids.union(env.fromSource(new Ranges(0, SHORT_SOURCE), "Short").uid("short"));
    }
    DataStream<World.Line> lines =
        this == REGIONS
            ? ids.map(id -> new World.Line(id, id, 1))
            : ids.keyBy(id -> id % KEYS).process(new Count()).uid("count");
    lines.sinkTo(new Transactions()).uid("sink");
  }

  private static final class Count extends KeyedProcessFunction<Integer, Integer, World.Line> {
    private static final long serialVersionUID = 1L;

    private transient ValueState<Integer> count;
    private transient ValueState<byte[]> ballast;

    @Override
    public void declareState(StateStore state) {
      count = state.value("count", Integer.class);
      ballast = state.value("ballast", byte[].class);
    }

    @Override
    public void processElement(Integer id, Context<Integer> context, Collector<World.Line> out) {
      int next = Objects.requireNonNullElse(count.value(), 0) + 1;
      count.update(next);
      if (context.getCurrentKey() == 0) {
        ballast.update(new byte[20_000]); // Too much to be inline, so this subtask writes a file.
      }
      out.collect(new World.Line(id, context.getCurrentKey(), next));
    }
  }
}
