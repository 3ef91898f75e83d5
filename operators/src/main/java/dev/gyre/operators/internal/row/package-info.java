/** Rows and values as bytes: flyweights that read them and builders that write them, all reused from row to row. */
@NullMarked
package dev.gyre.operators.internal.row;

import org.jspecify.annotations.NullMarked;
