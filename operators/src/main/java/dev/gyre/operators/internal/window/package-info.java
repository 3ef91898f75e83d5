@NullMarked
package dev.gyre.operators.internal.window;

import org.jspecify.annotations.NullMarked;
