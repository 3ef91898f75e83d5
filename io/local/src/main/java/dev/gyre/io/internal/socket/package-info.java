@NullMarked
package dev.gyre.io.internal.socket;

import org.jspecify.annotations.NullMarked;
