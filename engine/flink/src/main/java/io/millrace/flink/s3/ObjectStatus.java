package io.millrace.flink.s3;

import org.apache.flink.core.fs.FileStatus;

/** The status of an object on S3, whose tag changes with its content. */
public interface ObjectStatus extends FileStatus {
  String eTag();
}
