package io.millrace.jobmanager.rest;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.Json;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The fields of a request. One that is null counts as absent. */
record JsonBody(JsonObject fields) {
  private static final Pattern PLACE = Pattern.compile("(line: \\d+, column: \\d+)]$");

  /** An empty body has no fields. The {@code example} goes into the refusal of a wrong one. */
  static JsonBody parse(@Nullable Buffer body, String example) {
    if (body == null || body.toString().isBlank()) {
      return new JsonBody(new JsonObject());
    }
    try {
      if (Json.decodeValue(body) instanceof JsonObject object) {
        object.getMap().values().removeIf(value -> value == null);
        return new JsonBody(object);
      }
      throw RestException.badRequest(
          "The body must be a JSON object, such as %s.".formatted(example));
    } catch (DecodeException e) {
      // The parser's message quotes the word that it stumbled over, which may be a password.
      Matcher place = PLACE.matcher(String.valueOf(e.getMessage()));
      throw RestException.badRequest(
          "The body is not valid JSON%s. Check its quotes and brackets."
              .formatted(place.find() ? " (" + place.group(1) + ")" : ""));
    }
  }

  /** Going on without, say, a savepoint whose field is misspelt would lose state. */
  void allowOnly(List<String> known) {
    for (String name : fields.fieldNames()) {
      if (!known.contains(name) && !"".equals(fields.getValue(name))) {
        throw RestException.badRequest(
            "'%.64s' is not supported. The fields are %s."
                .formatted(name, String.join(", ", known)));
      }
    }
  }

  <T> Optional<T> field(String name, Class<T> type, String described) {
    Object value = fields.getValue(name);
    if (value != null && !type.isInstance(value)) {
      throw RestException.badRequest("'%s' must be %s.".formatted(name, described));
    }
    return Optional.ofNullable(type.cast(value));
  }

  /** Empty for a blank one too. */
  Optional<String> text(String name) {
    return field(name, String.class, "a string").filter(text -> !text.isBlank());
  }

  /** A query and many scripts give it as a string. */
  boolean flag(String name) {
    Object value = fields.getValue(name, false);
    if (!value.toString().matches("(?i)true|false|")) {
      throw RestException.badRequest("'%s' must be true or false.".formatted(name));
    }
    return Boolean.parseBoolean(value.toString());
  }
}
