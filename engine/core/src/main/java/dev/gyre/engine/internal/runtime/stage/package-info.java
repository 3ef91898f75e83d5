@NullMarked
package dev.gyre.engine.internal.runtime.stage;

import org.jspecify.annotations.NullMarked;
