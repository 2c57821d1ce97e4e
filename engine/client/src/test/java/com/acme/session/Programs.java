package com.acme.session;

import io.millrace.api.DataStream;
import io.millrace.api.StreamExecutionEnvironment;
import io.millrace.api.sink.DiscardingSink;
import io.millrace.api.source.DataGeneratorSource;
import io.millrace.api.time.WatermarkGenerator;
import io.millrace.api.time.WatermarkOutput;
import io.millrace.api.time.WatermarkStrategy;
import io.millrace.api.windowing.TumblingEventTimeWindows;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.TimeZone;
import java.util.concurrent.locks.LockSupport;

/** A user's program for a standalone cluster. Its first argument picks the job. */
public final class Programs {
  private static final ThreadLocal<Order> LAST = new ThreadLocal<>();

  private Programs() {}

  public record Order(String customer, long amount, List<Kind> kinds) {}

  public enum Kind {
    BOOK
  }

  public static void main(String[] args) throws Exception {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    switch (args[0]) {
      case "orders" ->
          env.fromSequence(1, 100)
              .map(Programs::order)
              .keyBy(Order::customer)
              .reduce((a, b) -> new Order(a.customer(), a.amount() + b.amount(), a.kinds()))
              .sinkTo(new DiscardingSink<>());
      case "echo" -> env.fromData(env.getParallelism() + " " + List.of(args)).print();
      case "print" -> env.fromSequence(1, 5_000).print();
      case "endless" ->
          ticks(env)
              .map(Programs::order)
              .keyBy(Order::customer)
              .map(Order::amount)
              .sinkTo(new DiscardingSink<>());
      case "unsteady" -> Unsteady.build(env, args[1]);
      case "open-window" ->
          ticks(env)
              .assignTimestampsAndWatermarks(
                  WatermarkStrategy.<Long>forMonotonousTimestamps()
                      .withTimestampAssigner((tick, unused) -> tick))
              .map(tick -> System.setProperty("acme.window", "open") + "")
              .keyBy(any -> 0)
              .window(TumblingEventTimeWindows.of(Duration.ofDays(1)))
              .count()
              .print();
      case "fails" -> env.fromData(0L).map(n -> order(n).amount() / n).name("Divide").print();
      case "stuck" -> ticks(env).map(Programs::ignoreInterrupts).print();
      case "thread" -> env.fromData(1).map(Programs::leaveThread).sinkTo(new DiscardingSink<>());
      case "resource" -> env.fromData(1).map(n -> readOwnClass()).sinkTo(new DiscardingSink<>());
      case "libraries" ->
          env.fromData(args[1], args[2])
              .map(name -> Class.forName(name).getField("OWN").get(null).toString())
              .print();
      case "collect" -> {
        if (!env
            .fromSequence(1, Long.MAX_VALUE - 1)
            .map(Programs::order)
            .executeAndCollect(2)
            .stream()
            .map(Order::amount)
            .toList()
            .equals(List.of(1L, 2L))) {
          throw new IllegalStateException("Other orders were collected");
        }
        return;
      }
      case "late" ->
          env.fromData(5_000L, 1L, 2L, 6_000L)
              .assignTimestampsAndWatermarks(
                  WatermarkStrategy.<Long>forGenerator(Eager::new)
                      .withTimestampAssigner((time, unused) -> time))
              .keyBy(time -> time)
              .window(TumblingEventTimeWindows.of(Duration.ofSeconds(1)))
              .count()
              .sinkTo(new DiscardingSink<>());
      case "zone" -> {
        env.fromData("zone " + ZoneId.systemDefault()).print();
        TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Chatham"));
      }
      case "exits" -> {
        System.err.close();
        System.err.println("usage: orders KIND");
        System.exit(2);
      }
      case "two-jobs" -> {
        env.fromData("one").print();
        env.execute("first");
        env.fromData("two").print();
      }
      case "exits-after" -> {
        env.fromData("one").print();
        env.execute();
        System.exit(0);
      }
      case "hangs" -> Thread.currentThread().join();
      case "throws" -> throw new IllegalStateException("no orders today");
      case "no-execute" -> {
        return;
      }
      default -> throw new IllegalArgumentException(args[0]);
    }
    long late = env.execute(args[0]).getLateRecordsDropped();
    if (late > 0) {
      throw new IllegalStateException(late + " came late");
    }
  }

  private static final class Eager implements WatermarkGenerator<Long> {
    @Override
    public void onEvent(Long event, long timestamp, WatermarkOutput output) {
      output.emitWatermark(timestamp - 1);
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {}
  }

  private static DataStream<Long> ticks(StreamExecutionEnvironment env) {
    return env.fromSource(DataGeneratorSource.<Long>unbounded(n -> n).perSecond(50), "Ticks")
        .uid("ticks");
  }

  private static Order order(long number) {
    LAST.set(new Order("customer " + number % 7, number, List.of(Kind.BOOK)));
    return LAST.get();
  }

  /** Stuck for as long as a system property says so. */
  private static long ignoreInterrupts(long number) {
    System.setProperty("acme.stuck", "yes");
    while (System.getProperty("acme.stuck") != null) {
      Thread.interrupted();
      LockSupport.parkNanos(10_000_000);
    }
    return number;
  }

  private static int leaveThread(int number) {
    new Thread(
            () -> {
              while (!Thread.interrupted()) {
                LockSupport.park();
              }
            },
            "acme-poller")
        .start();
    return number;
  }

  private static int readOwnClass() throws IOException {
    try (InputStream in = Programs.class.getResource("Programs.class").openStream()) {
      return in.read();
    }
  }
}
