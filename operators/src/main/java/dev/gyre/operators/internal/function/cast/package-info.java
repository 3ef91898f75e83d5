@NullMarked
package dev.gyre.operators.internal.function.cast;

import org.jspecify.annotations.NullMarked;
