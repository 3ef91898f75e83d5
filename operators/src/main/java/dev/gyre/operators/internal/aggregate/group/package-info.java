@NullMarked
package dev.gyre.operators.internal.aggregate.group;

import org.jspecify.annotations.NullMarked;
