@NullMarked
package dev.gyre.operators.internal.function.text;

import org.jspecify.annotations.NullMarked;
