package io.millrace.s3;

import io.millrace.core.job.JobSettings;
import io.millrace.core.storage.ObjectStoreProvider;
import io.millrace.core.storage.Storage;
import io.millrace.s3.client.AccessKeys;
import io.millrace.s3.client.Bucket;
import java.util.Map;

/** Opens storage on the server that the settings name. */
public final class S3Provider implements ObjectStoreProvider {
  @Override
  public Storage open(String bucket, String prefix, Map<String, String> configuration) {
    return new S3Storage(
        Bucket.connect(
            bucket,
            JobSettings.S3_ENDPOINT.from(configuration),
            JobSettings.S3_PATH_STYLE.from(configuration),
            AccessKeys.in(configuration)),
        prefix);
  }
}
