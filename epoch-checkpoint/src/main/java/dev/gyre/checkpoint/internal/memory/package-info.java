@NullMarked
package dev.gyre.checkpoint.internal.memory;

import org.jspecify.annotations.NullMarked;
