package io.millrace.connector.kafka;

import io.millrace.api.InvalidJobException;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.SslAuthenticationException;

/** Opens clients of one Kafka cluster, and puts their failures into words that hold no secret. */
final class Cluster {
  private final Map<String, String> properties;

  Cluster(Map<String, String> properties) {
    this.properties = Map.copyOf(properties);
  }

  Optional<String> property(String key) {
    return Optional.ofNullable(properties.get(key));
  }

  /** The same cluster, with a property that wins over the user's. */
  Cluster with(String key, String value) {
    Map<String, String> changed = new HashMap<>(properties);
    changed.put(key, value);
    return new Cluster(changed);
  }

  Admin openAdmin() throws IOException {
    return open(Map.of(), Admin::create);
  }

  /** Gives up the requests that are under way. */
  static void close(Admin admin) {
    admin.close(Duration.ZERO);
  }

  /** Creates a client. The user's properties win over {@code defaults}. */
  <C> C open(Map<String, ?> defaults, Function<Map<String, Object>, C> constructor)
      throws IOException {
    Map<String, Object> config = new HashMap<>(defaults);
    config.putAll(properties);
    // Kafka finds classes by name through this loader, and a job's own does not see Kafka's.
    Thread thread = Thread.currentThread();
    ClassLoader jobs = thread.getContextClassLoader();
    thread.setContextClassLoader(Cluster.class.getClassLoader());
    try {
      return constructor.apply(config);
    } catch (KafkaException | IllegalArgumentException e) {
      throw refusal(e);
    } finally {
      thread.setContextClassLoader(jobs);
    }
  }

  private IOException refusal(RuntimeException thrown) {
    Throwable root = rootOf(thrown);
    if (Arrays.stream(root.getStackTrace())
        .anyMatch(frame -> frame.getClassName().endsWith(".JaasConfig"))) {
      // The parser quotes the word that it stumbled over, which may be the password.
      throw new InvalidJobException(
          "The Kafka property sasl.jaas.config cannot be parsed. Write it on one line, as: LOGIN_MODULE required username=\"...\" password=\"...\";");
    }
    if (String.valueOf(root.getMessage()).startsWith("No resolvable bootstrap urls")) {
      return new IOException(this + " cannot be reached: no host of that name is known.");
    }
    String cause = root instanceof ConfigException ? root.getMessage() : chainOf(thrown);
    throw new InvalidJobException("The properties for " + this + " are not valid: " + cause);
  }

  /** A status shows only the root cause, so the client's exception is not given as one. */
  IOException explain(Throwable thrown) {
    IOException explained = new IOException(describe(thrown));
    explained.addSuppressed(thrown);
    return explained;
  }

  /** Whether an exception from {@link #explain} is about a missing ACL. */
  static boolean isDenial(IOException explained) {
    return Arrays.stream(explained.getSuppressed())
        .anyMatch(thrown -> rootOf(thrown) instanceof AuthorizationException);
  }

  private String describe(Throwable thrown) {
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof SslAuthenticationException) {
        return "The TLS handshake with %s failed: %s. Check the ssl.* properties."
            .formatted(this, rootOf(cause).getMessage());
      } else if (cause instanceof AuthenticationException) {
        return "%s refused the credentials: %s. Check the sasl.* properties."
            .formatted(this, cause.getMessage());
      } else if (cause instanceof AuthorizationException) {
        return "%s denied access: %s Check the ACLs of this user."
            .formatted(this, cause.getMessage());
      }
    }
    return this + " failed: " + chainOf(thrown);
  }

  String noAnswer() {
    return "%s has not answered for %d s. Check the address, the brokers' advertised listeners and security.protocol."
        .formatted(this, StallWatch.PATIENCE.toSeconds());
  }

  IOException missing(Collection<String> topics) {
    return new IOException(missingText(topics));
  }

  String missingText(Collection<String> topics) {
    return "%s has no topic '%s'. Create it, or correct the name."
        .formatted(this, String.join("', '", topics));
  }

  private static String chainOf(Throwable thrown) {
    Throwable cause = thrown.getCause();
    String own = thrown.getMessage() == null ? thrown.toString() : thrown.getMessage();
    return cause == null
        ? own
        : own.equals(cause.toString()) ? chainOf(cause) : own + ": " + chainOf(cause);
  }

  private static Throwable rootOf(Throwable thrown) {
    Throwable cause = thrown.getCause();
    return cause == null ? thrown : rootOf(cause);
  }

  @Override
  public String toString() {
    return "Kafka at " + properties.get(ClientSettings.BROKERS);
  }
}
