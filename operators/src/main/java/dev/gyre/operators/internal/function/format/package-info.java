@NullMarked
package dev.gyre.operators.internal.function.format;

import org.jspecify.annotations.NullMarked;
