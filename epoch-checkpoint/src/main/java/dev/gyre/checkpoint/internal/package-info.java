@NullMarked
package dev.gyre.checkpoint.internal;

import org.jspecify.annotations.NullMarked;
