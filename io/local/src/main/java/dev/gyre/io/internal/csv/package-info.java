@NullMarked
package dev.gyre.io.internal.csv;

import org.jspecify.annotations.NullMarked;
