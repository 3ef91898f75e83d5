@NullMarked
package dev.gyre.io.delta.internal;

import org.jspecify.annotations.NullMarked;
