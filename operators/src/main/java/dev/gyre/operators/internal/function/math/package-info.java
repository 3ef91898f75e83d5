@NullMarked
package dev.gyre.operators.internal.function.math;

import org.jspecify.annotations.NullMarked;
