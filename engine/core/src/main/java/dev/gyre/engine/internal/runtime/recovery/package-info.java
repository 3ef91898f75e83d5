@NullMarked
package dev.gyre.engine.internal.runtime.recovery;

import org.jspecify.annotations.NullMarked;
