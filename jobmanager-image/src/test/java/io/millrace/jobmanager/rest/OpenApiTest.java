package io.millrace.jobmanager.rest;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.jobmanager.program.ProgramLauncher;
import io.millrace.jobmanager.testing.SimulatedCluster;
import io.millrace.protocol.bus.LeanVertx;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.Router;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpenApiTest {
  private final Vertx vertx = LeanVertx.create();
  private final Router router = Router.router(vertx);
  private final SimulatedCluster cluster = new SimulatedCluster();
  @TempDir private Path directory;

  @AfterEach
  void close() {
    cluster.close();
    vertx.close().await();
  }

  @Test
  void theFileAndASessionClusterHaveTheSameRoutes() throws IOException {
    try (ProgramLauncher programs = new ProgramLauncher(directory, ProgramLauncher.TIMEOUT)) {
      RestEndpoint.session(router, cluster.jobManager, new Uploads(directory, 1), programs, false);
    }
    assertThat(served()).containsExactlyInAnyOrderElementsOf(described());
  }

  @Test
  void aPodOnlyShows() throws IOException {
    RestEndpoint.readOnly(router, cluster.jobManager, null);
    assertThat(served())
        .containsExactlyInAnyOrderElementsOf(
            described().stream()
                .filter(route -> route.startsWith("GET ") && !route.contains("/jars"))
                .filter(route -> !route.contains("/savepoints"))
                .toList());
  }

  private Set<String> served() {
    return router.getRoutes().stream()
        .filter(route -> route.getPath() != null)
        .flatMap(
            route ->
                route.methods().stream()
                    .map(method -> method + " " + route.getPath().replaceAll(":(\\w+)", "{$1}")))
        .collect(Collectors.toSet());
  }

  private static List<String> described() throws IOException {
    // Prometheus's route answers no JSON, and is not part of the API.
    List<String> routes = new ArrayList<>(List.of("GET /metrics"));
    try (InputStream in = RestEndpoint.class.getResourceAsStream("openapi.json")) {
      JsonObject paths = new JsonObject(Buffer.buffer(in.readAllBytes())).getJsonObject("paths");
      for (String path : paths.fieldNames()) {
        for (String method : paths.getJsonObject(path).fieldNames()) {
          routes.add(method.toUpperCase(Locale.ROOT) + " " + path);
          routes.add(method.toUpperCase(Locale.ROOT) + " /v1" + path);
        }
      }
    }
    return routes;
  }
}
