@NullMarked
package dev.gyre.engine.internal.runtime;

import org.jspecify.annotations.NullMarked;
