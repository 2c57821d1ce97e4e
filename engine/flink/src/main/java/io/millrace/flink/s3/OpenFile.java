package io.millrace.flink.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.api.InvalidJobException;
import io.millrace.s3.client.Body;
import io.millrace.s3.client.Bucket;
import io.millrace.s3.client.Multipart;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.flink.core.fs.RecoverableWriter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How far a multipart upload has come. It shows as an object only when it is completed.
 *
 * <p>Flink must be able to go on from a savepoint, so a file has to be an upload. Servers remove
 * those after some time, so until the commit each part is also a spare object, from which the
 * upload is made again. The names of spares and tails begin with an underscore, so readers of the
 * directory pass them over.
 *
 * @param tags of its parts, from the first
 * @param bytes in those parts
 * @param tail an object with what came after them, which was too little for a part
 */
record OpenFile(
    String key, String id, List<String> tags, long bytes, @Nullable String tail, long tailBytes)
    implements RecoverableWriter.ResumeRecoverable {
  private static final Logger LOG = LoggerFactory.getLogger(OpenFile.class);

  static OpenFile begin(Bucket bucket, String key) throws IOException {
    return new OpenFile(key, Multipart.begin(bucket, key).id(), List.of(), 0, null, -1);
  }

  OpenFile withPart(Bucket bucket, byte[] part) throws IOException {
    try {
      return send(bucket, new Body(part));
    } catch (IOException e) {
      // If the file is there, a run that went on from the same snapshot has committed it.
      if (!isUploadGone(bucket) || bucket.head(key).isPresent()) {
        throw e;
      }
      return madeAgain(bucket).send(bucket, new Body(part));
    }
  }

  OpenFile withTail(Bucket bucket, byte[] rest) throws IOException {
    String object = hidden() + UUID.randomUUID();
    bucket.put(object, new Body(rest));
    return new OpenFile(key, id, tags, bytes, object, rest.length);
  }

  /** It may be repeated. */
  void complete(Bucket bucket) throws IOException {
    try {
      upload(bucket).complete(tags);
    } catch (Bucket.Refusal e) {
      Long size = bucket.head(key).map(object -> object.contentLength()).orElse(null);
      if (size == null && e.isNoSuchUpload()) {
        OpenFile again = madeAgain(bucket);
        again.upload(bucket).complete(again.tags);
      } else if (size == null || size != bytes) {
        throw e;
      }
    }
    removeHidden(bucket);
  }

  private OpenFile send(Bucket bucket, Body part) throws IOException {
    String tag = upload(bucket).send(tags.size() + 1, part);
    bucket.put(spareOf(tags.size() + 1, tag), part);
    return new OpenFile(
        key,
        id,
        Stream.concat(tags.stream(), Stream.of(tag)).toList(),
        bytes + part.length(),
        null,
        -1);
  }

  /** A server may hang up on a large part that it refuses, so this asks with one that is empty. */
  private boolean isUploadGone(Bucket bucket) throws IOException {
    try {
      upload(bucket).send(Multipart.MAX_PARTS, new Body(new byte[0]));
      return false;
    } catch (Bucket.Refusal e) {
      return e.isNoSuchUpload();
    }
  }

  private OpenFile madeAgain(Bucket bucket) throws IOException {
    OpenFile again = begin(bucket, key);
    for (int number = 1; number <= tags.size(); number++) {
      try (InputStream spare = bucket.read(spareOf(number, tags.get(number - 1)), 0, null)) {
        again = again.send(bucket, new Body(spare.readAllBytes()));
      } catch (NoSuchFileException e) {
        again.upload(bucket).abort();
        if (bucket.head(key).isPresent()) {
          throw new IOException(
              bucket.uri(key) + " was committed by another attempt meanwhile.", e);
        }
        throw new InvalidJobException(
            "The output %s is lost: it is not committed, and the server has removed its unfinished upload. If it was committed and then moved away, put it back. Otherwise start from a snapshot from before it was begun."
                .formatted(bucket.uri(key)));
      }
    }
    return again;
  }

  private void removeHidden(Bucket bucket) throws IOException {
    try {
      for (String object : bucket.keys(hidden())) {
        bucket.delete(object);
      }
    } catch (Bucket.Refusal e) {
      if (!e.isAccessDenied()) {
        throw e;
      }
      LOG.warn(
          "Hidden copies of the output stay; removing them needs s3:DeleteObject. {}",
          e.getMessage());
    }
  }

  private Multipart upload(Bucket bucket) {
    return new Multipart(bucket, key, id);
  }

  /** With the tag in its name, an attempt that was given up for dead cannot replace it. */
  private String spareOf(int number, String tag) {
    return hidden() + number + "_" + UUID.nameUUIDFromBytes(tag.getBytes(UTF_8));
  }

  private String hidden() {
    int name = key.lastIndexOf('/') + 1;
    return key.substring(0, name) + "_" + key.substring(name) + "_tmp_";
  }
}
