@NullMarked
package dev.gyre.engine.internal.runtime.rehearsal;

import org.jspecify.annotations.NullMarked;
