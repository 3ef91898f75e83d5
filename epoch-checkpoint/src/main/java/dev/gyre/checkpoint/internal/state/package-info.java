/** Keyed state off the heap, with one writer. */
@NullMarked
package dev.gyre.checkpoint.internal.state;

import org.jspecify.annotations.NullMarked;
