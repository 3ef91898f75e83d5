@NullMarked
package dev.gyre.operators.internal.function.interval;

import org.jspecify.annotations.NullMarked;
