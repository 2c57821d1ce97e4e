package io.millrace.flink.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.api.InvalidJobException;
import io.millrace.s3.SeaweedFs;
import io.millrace.s3.StrictProxy;
import io.millrace.s3.client.Body;
import io.millrace.s3.client.Bucket;
import io.millrace.s3.client.Multipart;
import io.millrace.s3.client.Upload;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.RecoverableFsDataOutputStream;
import org.apache.flink.core.fs.RecoverableWriter.CommitRecoverable;
import org.apache.flink.core.fs.RecoverableWriter.ResumeRecoverable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What Flink's FileSink asks of S3, under the rules of the strictest servers. */
class S3WriterTest {
  @RegisterExtension static final SeaweedFs SERVER = new SeaweedFs();

  private final String folder = UUID.randomUUID() + "/";
  private final String key = folder + "part-0";
  private final Path path = new Path("s3://" + SeaweedFs.BUCKET + "/" + key);
  private final byte[] content = new byte[2 * Upload.PART_BYTES + 1000];
  private StrictProxy proxy;
  private Bucket bucket;
  private S3Writer writer;

  @BeforeEach
  void start() throws IOException {
    new Random(1).nextBytes(content);
    proxy = new StrictProxy(SERVER);
    bucket =
        Bucket.connect(
            SeaweedFs.BUCKET,
            Optional.of(URI.create(proxy.configuration().get("s3.endpoint"))),
            true);
    writer = new S3Writer(bucket);
  }

  @AfterEach
  void stop() throws IOException {
    proxy.removeUnfinishedUploads();
    bucket.client().close();
    proxy.close();
  }

  @Test
  void writesOfAnySizeMakeEqualParts() throws IOException {
    RecoverableFsDataOutputStream out = writer.open(path);
    write(out, 0, Upload.PART_BYTES + 100);
    write(out, Upload.PART_BYTES + 100, content.length);
    out.closeForCommit().commit();
    assertOnlyTheFileIsThere();
  }

  @Test
  void aFileOutlivesTheRemovalOfItsUploadWhenHalfWrittenAndWhenPending() throws IOException {
    RecoverableFsDataOutputStream out = writer.open(path);
    write(out, 0, Upload.PART_BYTES + 100);
    ResumeRecoverable half = out.persist();
    out.write(new byte[Upload.PART_BYTES]); // No snapshot has this.
    assertThat(proxy.removeUnfinishedUploads()).isOne();

    out = writer.recover(half);
    write(out, Upload.PART_BYTES + 100, content.length);
    CommitRecoverable pending = out.closeForCommit().getRecoverable();
    assertThat(proxy.removeUnfinishedUploads()).isOne();

    writer.recoverForCommit(pending).commitAfterRecovery();
    writer.recoverForCommit(pending).commitAfterRecovery();
    assertOnlyTheFileIsThere();
  }

  @Test
  void aCommittedFileIsNotReplacedByARunFromAnOlderSnapshot() throws IOException {
    RecoverableFsDataOutputStream out = writer.open(path);
    ResumeRecoverable empty = out.persist();
    write(out, 0, content.length);
    out.closeForCommit().commit();

    assertThatThrownBy(() -> writer.recover(empty).closeForCommit().commit())
        .isInstanceOf(IOException.class);
    assertOnlyTheFileIsThere();
  }

  @Test
  void anUploadWithoutSparesIsCommittedOrReportedAsLost() throws IOException {
    OpenFile removed = withoutSpares();
    proxy.removeUnfinishedUploads();
    assertThatThrownBy(() -> removed.complete(bucket))
        .isInstanceOf(InvalidJobException.class)
        .hasMessageContainingAll(key, "is lost");

    withoutSpares().complete(bucket);
    assertOnlyTheFileIsThere();
  }

  /** As Flink's own plug-in and earlier releases leave it. */
  private OpenFile withoutSpares() throws IOException {
    Multipart upload = Multipart.begin(bucket, key);
    return new OpenFile(
        key, upload.id(), List.of(upload.send(1, new Body(content))), content.length, null, -1);
  }

  private void write(RecoverableFsDataOutputStream out, int from, int to) throws IOException {
    out.write(content, from, to - from);
  }

  private void assertOnlyTheFileIsThere() throws IOException {
    assertThat(bucket.keys(folder)).containsExactly(key);
    try (InputStream read = bucket.read(key, 0, null)) {
      assertThat(read).hasBinaryContent(content);
    }
  }
}
