@NullMarked
package dev.gyre.operators.internal.function.hash;

import org.jspecify.annotations.NullMarked;
