@NullMarked
package dev.gyre.checkpoint.internal.journal;

import org.jspecify.annotations.NullMarked;
