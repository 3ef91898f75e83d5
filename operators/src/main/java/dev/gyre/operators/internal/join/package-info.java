@NullMarked
package dev.gyre.operators.internal.join;

import org.jspecify.annotations.NullMarked;
