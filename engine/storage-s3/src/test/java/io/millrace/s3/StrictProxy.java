package io.millrace.s3;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * Stands before a {@link SeaweedFs}, and refuses what other servers do: an upload without a
 * checksum (Object Lock), parts of unequal size (R2), and a large copy in one request (AWS).
 */
public final class StrictProxy implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Map<String, SortedMap<Integer, Long>> partSizes = new ConcurrentHashMap<>();
  private final URI server;
  private final S3Client s3;
  private volatile long maxCopyBytes = 5_000_000_000L;
  private volatile boolean deniesDeletes;

  public StrictProxy(SeaweedFs behind) throws IOException {
    server = URI.create(behind.configuration().get("s3.endpoint"));
    s3 = behind.client();
    threads.execute(this::accept);
  }

  /** The settings that lead a job here. */
  public Map<String, String> configuration() {
    return Map.of(
        "s3.endpoint",
        "http://127.0.0.1:" + listener.getLocalPort(),
        "s3.path.style.access",
        "true");
  }

  public void limitCopies(long bytes) {
    maxCopyBytes = bytes;
  }

  public void denyDeletes() {
    deniesDeletes = true;
  }

  /** Does what MinIO does after a day, and returns how many there were. */
  public int removeUnfinishedUploads() {
    return s3.listMultipartUploads(it -> it.bucket(SeaweedFs.BUCKET)).uploads().stream()
        .map(
            upload ->
                s3.abortMultipartUpload(
                    it ->
                        it.bucket(SeaweedFs.BUCKET).key(upload.key()).uploadId(upload.uploadId())))
        .toList()
        .size();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
    s3.close();
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        threads.execute(() -> serve(client));
      }
    } catch (IOException e) {
      // It was closed.
    }
  }

  /** The request is passed on as it is, since it is signed. A connection carries one. */
  private void serve(Socket client) {
    try (client) {
      InputStream in = new BufferedInputStream(client.getInputStream());
      String head = readHead(in);
      byte[] body = in.readNBytes(Integer.parseInt(header(head, "content-length").orElse("0")));
      Optional<String> refusal = refusalOf(head);
      if (refusal.isPresent()) {
        String error = "<Error><Code>" + refusal.get() + "</Code></Error>";
        String answer =
            "HTTP/1.1 400 Bad Request\r\nConnection: close\r\nContent-Length: "
                + error.length()
                + "\r\n\r\n"
                + error;
        client.getOutputStream().write(answer.getBytes(ISO_8859_1));
        return;
      }
      try (Socket onward = new Socket(server.getHost(), server.getPort())) {
        String closing =
            head.replaceFirst("(?im)^connection: [^\r]*\r\n", "")
                .replaceFirst("\r\n", "\r\nConnection: close\r\n");
        onward.getOutputStream().write(closing.getBytes(ISO_8859_1));
        onward.getOutputStream().write(body);
        onward.getInputStream().transferTo(client.getOutputStream());
      }
    } catch (IOException e) {
      // The client has gone.
    }
  }

  private Optional<String> refusalOf(String head) {
    Optional<String> upload = find(head, "[?&]uploadId=([^& ]+)");
    if (head.startsWith("PUT")) {
      long size = sizeOf(head);
      upload.ifPresent(
          id ->
              partsOf(id)
                  .put(Integer.valueOf(find(head, "[?&]partNumber=([0-9]+)").orElseThrow()), size));
      if (header(head, "x-amz-copy-source").isPresent()) {
        return refuseIf(size > maxCopyBytes, "EntityTooLarge");
      }
      return refuseIf(header(head, "content-md5").isEmpty(), "InvalidRequest");
    }
    if (head.startsWith("POST") && upload.isPresent()) {
      List<Long> sizes = List.copyOf(partsOf(upload.get()).values());
      return refuseIf(
          sizes.size() > 1
              && (sizes.stream().limit(sizes.size() - 1).distinct().count() > 1
                  || sizes.get(sizes.size() - 1) > sizes.get(0)),
          "InvalidPart");
    }
    return refuseIf(deniesDeletes && head.startsWith("DELETE") && upload.isEmpty(), "AccessDenied");
  }

  private SortedMap<Integer, Long> partsOf(String upload) {
    return partSizes.computeIfAbsent(upload, unused -> new ConcurrentSkipListMap<>());
  }

  private long sizeOf(String head) {
    Optional<String> range = header(head, "x-amz-copy-source-range");
    if (range.isPresent()) {
      String[] ends = range.get().substring("bytes=".length()).split("-", -1);
      return Long.parseLong(ends[1]) - Long.parseLong(ends[0]) + 1;
    }
    Optional<String> source = header(head, "x-amz-copy-source");
    if (source.isPresent()) {
      String key = URLDecoder.decode(source.get(), UTF_8).substring(SeaweedFs.BUCKET.length() + 1);
      return s3.headObject(it -> it.bucket(SeaweedFs.BUCKET).key(key)).contentLength();
    }
    return Long.parseLong(
        header(head, "x-amz-decoded-content-length")
            .or(() -> header(head, "content-length"))
            .orElse("0"));
  }

  private static Optional<String> refuseIf(boolean condition, String code) {
    return condition ? Optional.of(code) : Optional.empty();
  }

  private static Optional<String> header(String head, String name) {
    return find(head, "(?im)^" + name + ": (.*)");
  }

  private static Optional<String> find(String text, String regex) {
    Matcher match = Pattern.compile(regex).matcher(text);
    return match.find() ? Optional.of(match.group(1)) : Optional.empty();
  }

  private static String readHead(InputStream in) throws IOException {
    ByteArrayOutputStream head = new ByteArrayOutputStream();
    for (int last = 0; last != 0x0d0a0d0a; ) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException();
      }
      head.write(next);
      last = last << 8 | next;
    }
    return head.toString(ISO_8859_1);
  }
}
