@NullMarked
package dev.gyre.engine.internal.runtime.ring;

import org.jspecify.annotations.NullMarked;
