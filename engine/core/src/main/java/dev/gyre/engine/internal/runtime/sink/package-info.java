@NullMarked
package dev.gyre.engine.internal.runtime.sink;

import org.jspecify.annotations.NullMarked;
