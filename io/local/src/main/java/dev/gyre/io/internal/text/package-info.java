@NullMarked
package dev.gyre.io.internal.text;

import org.jspecify.annotations.NullMarked;
