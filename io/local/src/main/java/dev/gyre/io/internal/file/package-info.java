@NullMarked
package dev.gyre.io.internal.file;

import org.jspecify.annotations.NullMarked;
