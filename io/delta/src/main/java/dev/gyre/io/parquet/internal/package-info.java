@NullMarked
package dev.gyre.io.parquet.internal;

import org.jspecify.annotations.NullMarked;
