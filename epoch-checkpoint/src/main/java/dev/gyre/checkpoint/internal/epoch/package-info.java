@NullMarked
package dev.gyre.checkpoint.internal.epoch;

import org.jspecify.annotations.NullMarked;
