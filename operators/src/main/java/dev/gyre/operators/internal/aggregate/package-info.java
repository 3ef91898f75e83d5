/** Aggregate functions, on one interface for GROUP BY and OVER. */
@NullMarked
package dev.gyre.operators.internal.aggregate;

import org.jspecify.annotations.NullMarked;
