/** The static tables that joins look rows up in. */
@NullMarked
package dev.gyre.operators.internal.join.table;

import org.jspecify.annotations.NullMarked;
