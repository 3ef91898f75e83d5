@NullMarked
package dev.gyre.operators.internal.function.core;

import org.jspecify.annotations.NullMarked;
