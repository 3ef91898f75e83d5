@NullMarked
package dev.gyre.operators.internal.csv;

import org.jspecify.annotations.NullMarked;
