@NullMarked
package dev.gyre.io.internal.chronicle;

import org.jspecify.annotations.NullMarked;
