package io.millrace.connector.files;

import static io.millrace.connector.files.FileSourceTest.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.api.sink.CommittingSinkWriter;
import io.millrace.s3.SeaweedFs;
import io.millrace.s3.StrictProxy;
import io.millrace.s3.client.Body;
import io.millrace.s3.client.Bucket;
import io.millrace.s3.client.Multipart;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

class S3FilesTest extends StoreContract {
  @RegisterExtension static final SeaweedFs SERVER = new SeaweedFs();

  private final String folder = SERVER.newLocation();
  private final String prefix = S3Buckets.keyOf(folder) + "/";
  private final S3Client s3 = SERVER.client();
  private StrictProxy proxy;

  @BeforeEach
  void startProxy() throws IOException {
    proxy = new StrictProxy(SERVER);
  }

  @AfterEach
  void closeClient() throws IOException {
    proxy.close();
    s3.close();
  }

  @Override
  String folder() {
    return folder;
  }

  @Override
  Map<String, String> settings() {
    return proxy.configuration();
  }

  @Override
  Map<String, String> visible() {
    return s3.listObjectsV2(it -> it.bucket(SeaweedFs.BUCKET).prefix(prefix)).contents().stream()
        .map(S3Object::key)
        .filter(key -> !key.startsWith(prefix + "."))
        .collect(
            toMap(
                key -> key.substring(prefix.length()),
                key ->
                    s3.getObjectAsBytes(it -> it.bucket(SeaweedFs.BUCKET).key(key))
                        .asUtf8String()));
  }

  @Override
  int pendingFiles() {
    return s3.listMultipartUploads(it -> it.bucket(SeaweedFs.BUCKET).prefix(prefix))
            .uploads()
            .size()
        + s3.listObjectsV2(it -> it.bucket(SeaweedFs.BUCKET).prefix(prefix + "."))
            .contents()
            .size();
  }

  @Test
  void pendingFilesOutliveTheServersRemovalOfUploads() throws Exception {
    List<String> lines = List.of("z".repeat(9 << 20), "small");
    List<PendingFile> files = prepare(FileSink.lines(folder).withMaxPartBytes(100), first(), lines);
    proxy.removeUnfinishedUploads();
    commit(files);
    assertThat(read(FileSource.lines(folder)).equals(lines)).isTrue();
  }

  @Test
  void anUploadThatAnEarlierReleaseLeftPendingIsCommitted() throws Exception {
    Multipart upload = Multipart.begin(new Bucket(s3, SeaweedFs.BUCKET, "test"), prefix + "part-0");
    String tag = upload.send(1, new Body("a\n".getBytes(UTF_8)));
    List<PendingFile> files =
        List.of(new PendingFile(folder + "/part-0", upload.id(), List.of(tag)));
    commit(files);
    commit(files);
    assertThat(visible()).isEqualTo(Map.of("part-0", "a\n"));
  }

  @Test
  void credentialsThatMayNotDeleteStillCommit() throws Exception {
    proxy.denyDeletes();
    commit(prepare(FileSink.lines(folder), first(), List.of("a")));
    assertThat(read(FileSource.lines(folder))).containsExactly("a");
    assertThat(pendingFiles()).isOne();
  }

  @Test
  void aListingGoesPastItsFirstPage() throws Exception {
    IntStream.range(0, 1001).parallel().forEach(i -> put("a" + i, ""));
    put("z", "last");
    assertThat(read(FileSource.lines(folder))).containsExactly("last");
  }

  @Test
  void aKeyIsAnObjectAFolderOrAGlob() throws Exception {
    for (String key : List.of("in/a b+c%.txt", "in/[1]", "in/_SUCCESS", "in-old/b.txt", "inn")) {
      put(key, key);
    }
    assertThat(read(FileSource.lines(folder + "/in"))).containsExactly("in/[1]", "in/a b+c%.txt");
    assertThat(read(FileSource.lines(folder + "/inn"))).containsExactly("inn");
    assertThat(read(FileSource.lines(folder + "/in/[1]"))).containsExactly("in/[1]");
    assertThat(read(FileSource.lines(folder + "/in*/*.txt")))
        .containsExactly("in-old/b.txt", "in/a b+c%.txt");
    assertRefused(() -> read(FileSource.lines(folder + "/i")), "matches no file");
    assertRefused(() -> read(FileSource.lines("s3://no-such-bucket/a")), "there is no bucket");
    assertRefused(
        () -> FileSink.lines("s3://no-such-bucket").createWriter(first()).discardLeftovers(),
        "there is no bucket");
  }

  @Test
  void splitsAndGzipResume() throws Exception {
    List<String> lines = IntStream.range(0, 30_000).mapToObj(i -> i + " " + Math.sqrt(i)).toList();
    put("plain", String.join("\n", lines));
    s3.putObject(
        it -> it.bucket(SeaweedFs.BUCKET).key(prefix + "packed"),
        RequestBody.fromBytes(
            FileSourceTest.gzip(lines.subList(0, 20_000), lines.subList(20_000, 30_000))));
    for (String name : List.of("plain", "packed")) {
      assertThat(new SourceDriver<>(FileSource.lines(folder + "/" + name), settings()).readAll(500))
          .isEqualTo(lines);
    }
  }

  @Test
  void anObjectThatChangesAfterTheListingIsRefused() throws Exception {
    put("a", "one");
    SourceDriver<String> replaced = new SourceDriver<>(FileSource.lines(folder), settings());
    SourceDriver<String> removed = new SourceDriver<>(FileSource.lines(folder), settings());
    put("a", "two");
    assertRefused(replaced::readAll, folder + "/a was replaced or removed");
    s3.deleteObject(it -> it.bucket(SeaweedFs.BUCKET).key(prefix + "a"));
    assertRefused(removed::readAll, folder + "/a was replaced or removed");
  }

  @Test
  void aFileEndsEarlyWhenTheBuffersAreFull() throws Exception {
    CommittingSinkWriter<String, PendingFile> writer =
        FileSink.<String>lines(folder).withFoldersBy("n", it -> it.charAt(0)).createWriter(first());
    for (int folders = 1; folders <= 5; folders++) {
      assertThat(pendingFiles()).isZero();
      writer.write(String.valueOf(folders).repeat(5 << 20), 0);
    }
    assertThat(pendingFiles()).isOne();
    writer.close();
  }

  private void put(String key, String text) {
    s3.putObject(it -> it.bucket(SeaweedFs.BUCKET).key(prefix + key), RequestBody.fromString(text));
  }
}
