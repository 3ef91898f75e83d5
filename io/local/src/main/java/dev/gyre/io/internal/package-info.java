@NullMarked
package dev.gyre.io.internal;

import org.jspecify.annotations.NullMarked;
