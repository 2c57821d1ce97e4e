package io.millrace.protocol.bus;

import io.millrace.core.text.Secrets;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;

/** Answers a request with an error, in the form that Flink's REST API has. */
public final class Refusals {
  /** Closing at once would reset the connection, and the sender might never see the answer. */
  private static final Duration LINGER = Duration.ofSeconds(2);

  private Refusals() {}

  public static void send(RoutingContext context, int status, String message) {
    HttpServerRequest request = context.request();
    HttpServerResponse response = context.response();
    if (response.headWritten() || response.closed()) {
      return;
    }
    if (!request.isEnded() && hasBody(request)) {
      response.putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
      context.vertx().setTimer(LINGER.toMillis(), id -> request.connection().close());
    }
    response
        .setStatusCode(status)
        .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
        .end(JsonObject.of("errors", JsonArray.of(Secrets.hide(message))).toBuffer());
  }

  private static boolean hasBody(HttpServerRequest request) {
    String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
    return length == null
        ? request.headers().contains(HttpHeaders.TRANSFER_ENCODING)
        : !length.equals("0");
  }
}
