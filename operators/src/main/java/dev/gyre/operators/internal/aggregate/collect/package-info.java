@NullMarked
package dev.gyre.operators.internal.aggregate.collect;

import org.jspecify.annotations.NullMarked;
