@NullMarked
package dev.gyre.io.internal.console;

import org.jspecify.annotations.NullMarked;
