@NullMarked
package dev.gyre.operators.internal.stateful;

import org.jspecify.annotations.NullMarked;
