package io.millrace.flink;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The jobs with the connector and its own Kafka client, as a user would bundle them. */
final class KafkaJar {
  private KafkaJar() {}

  static Path writeTo(Path directory) throws IOException {
    Path jar = Files.copy(Millrace.JOBS, directory.resolve("kafka-job.jar"));
    Path connector = Path.of("target/kafka-connector");
    try (FileSystem bundle = FileSystems.newFileSystem(jar);
        Stream<Path> files = Files.walk(connector)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path entry = bundle.getPath("/", connector.relativize(file).toString());
        Files.createDirectories(entry.getParent());
        Files.copy(file, entry);
      }
    }
    return jar;
  }
}
