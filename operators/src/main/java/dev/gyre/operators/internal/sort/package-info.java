@NullMarked
package dev.gyre.operators.internal.sort;

import org.jspecify.annotations.NullMarked;
