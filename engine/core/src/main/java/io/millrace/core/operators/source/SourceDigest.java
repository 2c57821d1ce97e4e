package io.millrace.core.operators.source;

import io.millrace.core.job.Digests;
import io.millrace.core.spi.StartCheck;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.stream.IntStream;

/** Stands in for the input of a bounded source that cannot say what it reads. */
public final class SourceDigest {
  private static final String PREFIX = "sha256:";

  private SourceDigest() {}

  /**
   * The source counts as changed if its values differ and so do the job's arguments. Either alone
   * is ordinary: a random id in the source, or a new threshold for another operator.
   */
  public static StartCheck.Verdict check(Serializable source, StartCheck check) throws IOException {
    String note = of(source);
    StartCheck.Earlier earlier = check.earlier();
    boolean changed =
        earlier != null
            && earlier.otherArguments()
            && earlier.note() != null
            && isDigest(earlier.note())
            && !note.equals(earlier.note());
    return new StartCheck.Verdict(
        note,
        changed
            ? "The job has other arguments, and the source has other values than when its position was stored."
            : null,
        /* knowsInput= */ false,
        null);
  }

  public static boolean isDigest(String note) {
    return note.startsWith(PREFIX);
  }

  public static String of(Serializable value) throws IOException {
    MessageDigest digest = Digests.sha256();
    try (ObjectOutputStream out =
        new ValuesOnly(new DigestOutputStream(OutputStream.nullOutputStream(), digest))) {
      out.writeObject(value);
    }
    return PREFIX + HexFormat.of().formatHex(digest.digest());
  }

  /**
   * Leaves out what compiling a jar again changes: the names and versions of classes and lambdas.
   */
  private static final class ValuesOnly extends ObjectOutputStream {
    ValuesOnly(OutputStream out) throws IOException {
      super(out);
      enableReplaceObject(true);
    }

    @Override
    protected void writeClassDescriptor(ObjectStreamClass type) {}

    @Override
    protected Object replaceObject(Object value) {
      return value instanceof SerializedLambda lambda
          ? IntStream.range(0, lambda.getCapturedArgCount())
              .mapToObj(lambda::getCapturedArg)
              .toArray()
          : value;
    }
  }
}
