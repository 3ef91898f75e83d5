@NullMarked
package dev.gyre;

import org.jspecify.annotations.NullMarked;
