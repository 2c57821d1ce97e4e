package io.millrace.connector.files;

import java.util.List;

/**
 * A file that is written out of sight.
 *
 * @param location where a commit shows it; see {@link Locations}
 * @param pending where it is until then: the location of a hidden file, or the id of an upload
 * @param parts the ETags of an upload's parts. Only the snapshots of earlier releases hold uploads.
 */
record PendingFile(String location, String pending, List<String> parts) {}
