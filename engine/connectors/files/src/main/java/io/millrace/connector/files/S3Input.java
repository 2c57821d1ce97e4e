package io.millrace.connector.files;

import io.millrace.s3.client.Bucket;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Input on S3, where a folder is a prefix that ends with a slash. */
final class S3Input implements InputStore {
  private final S3Buckets buckets;

  private S3Input(Map<String, String> settings) {
    buckets = new S3Buckets(settings);
  }

  static InputStore open(Map<String, String> settings) {
    return new S3Input(settings);
  }

  @Override
  public List<InputFile> list(String input, boolean watching) throws IOException {
    Bucket bucket = buckets.of(input);
    List<S3Object> objects;
    try {
      objects = find(bucket, S3Buckets.keyOf(input));
    } catch (Bucket.Refusal e) {
      e.throwIfNoBucket();
      throw e;
    }
    if (objects.isEmpty() && !watching) {
      throw Glob.noMatch(input);
    }
    return objects.stream()
        .filter(object -> object.size() > 0)
        .map(
            object ->
                new InputFile(
                    bucket.uri(object.key()),
                    object.size(),
                    object.lastModified().toEpochMilli(),
                    object.eTag()))
        .toList();
  }

  /** Takes the key as an object's, then as a folder's, and then as a glob. */
  private static List<S3Object> find(Bucket bucket, String key) throws IOException {
    boolean isFolder = key.isEmpty() || key.endsWith("/");
    if (!isFolder) {
      // A key is the first of those that begin with it. Unlike HEAD, this says why it is refused.
      List<S3Object> first =
          bucket.send(
              "list",
              key,
              s3 ->
                  s3.listObjectsV2(it -> it.bucket(bucket.name()).prefix(key).maxKeys(1))
                      .contents());
      if (!first.isEmpty() && first.get(0).key().equals(key) && first.get(0).size() > 0) {
        return first;
      }
    }
    List<S3Object> below = below(bucket, isFolder ? key : key + "/", Glob.EVERYTHING);
    int rootLength = Glob.rootLength(key);
    return rootLength < 0 || !below.isEmpty()
        ? below
        : below(bucket, key.substring(0, rootLength), Glob.of(key.substring(rootLength)));
  }

  private static List<S3Object> below(Bucket bucket, String folder, Glob glob) throws IOException {
    return bucket.send(
        "list",
        folder,
        s3 ->
            s3
                .listObjectsV2Paginator(it -> it.bucket(bucket.name()).prefix(folder))
                .contents()
                .stream()
                .filter(object -> glob.includes(namesIn(object.key().substring(folder.length()))))
                .toList());
  }

  private static List<String> namesIn(String path) {
    return Stream.of(path.split("/", -1)).filter(name -> !name.isEmpty()).toList();
  }

  @Override
  public InputStream read(InputFile file, long offset) {
    return new S3Stream(buckets.of(file.location()), file, offset);
  }

  @Override
  public InputFile take(InputFile listed) {
    return listed;
  }

  @Override
  public String tagOf(InputFile file, long length) {
    return length == file.size() ? file.tag() : "";
  }

  @Override
  public boolean showsUnfinishedFiles() {
    return false;
  }

  @Override
  public void close() {
    buckets.close();
  }
}
