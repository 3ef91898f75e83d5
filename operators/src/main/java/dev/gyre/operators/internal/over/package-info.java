/** {@code OVER} windows. */
@NullMarked
package dev.gyre.operators.internal.over;

import org.jspecify.annotations.NullMarked;
