@NullMarked
package dev.gyre.operators.internal.function.pattern;

import org.jspecify.annotations.NullMarked;
