@NullMarked
package dev.gyre.operators.internal.dedup;

import org.jspecify.annotations.NullMarked;
