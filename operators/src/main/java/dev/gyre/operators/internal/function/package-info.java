@NullMarked
package dev.gyre.operators.internal.function;

import org.jspecify.annotations.NullMarked;
