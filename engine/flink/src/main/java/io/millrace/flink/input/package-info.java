/**
 * Knows what Flink's sources read, so that a job never goes on from a position in another input.
 */
@NullMarked
package io.millrace.flink.input;

import org.jspecify.annotations.NullMarked;
