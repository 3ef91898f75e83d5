@NullMarked
package dev.gyre.engine.internal.runtime.progress;

import org.jspecify.annotations.NullMarked;
