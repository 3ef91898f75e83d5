@NullMarked
package dev.gyre.operators.internal.process;

import org.jspecify.annotations.NullMarked;
