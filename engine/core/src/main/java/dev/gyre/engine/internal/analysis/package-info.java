@NullMarked
package dev.gyre.engine.internal.analysis;

import org.jspecify.annotations.NullMarked;
