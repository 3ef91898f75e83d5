@NullMarked
package dev.gyre.engine.internal.runtime.testing;

import org.jspecify.annotations.NullMarked;
