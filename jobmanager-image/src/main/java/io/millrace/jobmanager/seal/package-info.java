/** Encrypts what a JobManager stores of a job, with keys that are never in that store. */
@NullMarked
package io.millrace.jobmanager.seal;

import org.jspecify.annotations.NullMarked;
