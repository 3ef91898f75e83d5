@NullMarked
package dev.gyre.io.jdbc.internal;

import org.jspecify.annotations.NullMarked;
