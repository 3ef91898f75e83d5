@NullMarked
package dev.gyre.io.internal.rate;

import org.jspecify.annotations.NullMarked;
