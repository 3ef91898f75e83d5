@NullMarked
package dev.gyre.io.internal.json;

import org.jspecify.annotations.NullMarked;
