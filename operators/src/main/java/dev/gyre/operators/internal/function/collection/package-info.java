@NullMarked
package dev.gyre.operators.internal.function.collection;

import org.jspecify.annotations.NullMarked;
