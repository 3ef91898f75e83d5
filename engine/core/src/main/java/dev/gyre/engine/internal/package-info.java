/** What the parts of the engine share. */
@NullMarked
package dev.gyre.engine.internal;

import org.jspecify.annotations.NullMarked;
