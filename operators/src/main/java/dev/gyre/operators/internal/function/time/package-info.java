@NullMarked
package dev.gyre.operators.internal.function.time;

import org.jspecify.annotations.NullMarked;
