/** Generated code on its own, without a ring or state. */
@NullMarked
package dev.gyre.benchmarks.expression;

import org.jspecify.annotations.NullMarked;
