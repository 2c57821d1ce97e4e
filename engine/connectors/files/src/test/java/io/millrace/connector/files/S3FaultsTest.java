package io.millrace.connector.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Answers that AWS documents or a network causes, and that a sound local server never gives. */
class S3FaultsTest {
  private static final String CONTENT = "0123456789";
  private static final InputFile OBJECT = new InputFile("s3://bucket/a", CONTENT.length(), 0, "t");
  private static final PendingFile UPLOAD = new PendingFile("s3://bucket/a", "id", List.of("t"));
  private static final Map<String, String> PROPERTIES =
      Map.of(
          "aws.accessKeyId",
          "key",
          "aws.secretAccessKey",
          "secret",
          "aws.region",
          "us-east-1",
          "aws.disableEc2Metadata",
          "true");

  private final List<String> requests = new CopyOnWriteArrayList<>();
  private HttpServer server;

  @AfterEach
  void stop() {
    server.stop(0);
    PROPERTIES.keySet().forEach(System::clearProperty);
  }

  @Test
  void aDownloadThatBreaksOffGoesOnWhereItWas() throws IOException {
    try (InputStore store = S3Input.open(serve(exchange -> sendAtMost(2, exchange)));
        InputStream content = store.read(OBJECT, 1)) {
      assertThat(content).hasContent("123456789");
    }
    assertThat(requests).hasSize(5);
  }

  @Test
  void aDownloadThatGetsNowhereFails() throws IOException {
    try (InputStore store = S3Input.open(serve(exchange -> sendAtMost(0, exchange)))) {
      assertThatThrownBy(() -> store.read(OBJECT, 1).read()).hasMessageContaining("s3://bucket/a");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {" ", " <Error><Code>InvalidPart</Code></Error>"})
  void aCompletionThatFailsAfterItsStatusOf200IsNoCommit(String body) throws IOException {
    OutputStore store = S3Output.open(serve(exchange -> complete(exchange, 200, body, 404)));
    assertThatThrownBy(() -> store.commit(UPLOAD)).isInstanceOf(IOException.class);
    store.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {" ", " <Error><Code>InvalidRequest</Code></Error>"})
  void aCopyThatFailsAfterItsStatusOf200KeepsThePendingFile(String body) throws IOException {
    OutputStore store =
        S3Output.open(
            serve(
                exchange -> {
                  boolean pending = exchange.getRequestURI().getPath().contains(".pending-");
                  if (pending) {
                    exchange.getResponseHeaders().set("Content-Length", "1");
                  }
                  complete(exchange, 200, body, pending ? 200 : 404);
                }));
    PendingFile file = new PendingFile("s3://bucket/a", "s3://bucket/.pending-a", List.of());
    assertThatThrownBy(() -> store.commit(file)).isInstanceOf(IOException.class);
    store.close();
    assertThat(requests).contains("PUT").doesNotContain("DELETE");
  }

  @Test
  void anUploadThatIsGoneBecauseItWasCompletedIsCommitted() throws Exception {
    String gone = "<Error><Code>NoSuchUpload</Code></Error>";
    OutputStore store = S3Output.open(serve(exchange -> complete(exchange, 404, gone, 200)));
    store.commit(UPLOAD);
    store.close();
    assertThat(requests).containsExactly("POST", "HEAD");
  }

  private static void sendAtMost(int bytes, HttpExchange exchange) throws IOException {
    int from =
        Integer.parseInt(exchange.getRequestHeaders().getFirst("Range").replaceAll("\\D", ""));
    exchange.getResponseHeaders().set("Content-Range", "bytes " + from + "-9/10");
    exchange.sendResponseHeaders(206, CONTENT.length() - from);
    exchange.getResponseBody().write(CONTENT.getBytes(UTF_8), from, Math.min(bytes, 10 - from));
    exchange.getResponseBody().flush();
  }

  private static void complete(HttpExchange exchange, int status, String body, int headStatus)
      throws IOException {
    if (exchange.getRequestMethod().equals("HEAD")) {
      exchange.sendResponseHeaders(headStatus, -1);
    } else {
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(body.getBytes(UTF_8));
    }
  }

  private Map<String, String> serve(HttpHandler handler) throws IOException {
    PROPERTIES.forEach(System::setProperty);
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          requests.add(exchange.getRequestMethod());
          exchange.getRequestBody().readAllBytes();
          exchange.getResponseHeaders().set("Connection", "close");
          handler.handle(exchange);
          // It throws if the body is short, which drops the connection.
          exchange.getResponseBody().close();
        });
    server.start();
    String endpoint = "http://127.0.0.1:" + server.getAddress().getPort();
    return Map.of("s3.endpoint", endpoint, "s3.path.style.access", "true");
  }
}
