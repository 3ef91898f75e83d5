@NullMarked
package dev.gyre.io.avro.internal;

import org.jspecify.annotations.NullMarked;
