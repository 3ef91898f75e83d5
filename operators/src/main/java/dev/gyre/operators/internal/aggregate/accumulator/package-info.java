@NullMarked
package dev.gyre.operators.internal.aggregate.accumulator;

import org.jspecify.annotations.NullMarked;
