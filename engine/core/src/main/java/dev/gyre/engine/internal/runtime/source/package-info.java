@NullMarked
package dev.gyre.engine.internal.runtime.source;

import org.jspecify.annotations.NullMarked;
