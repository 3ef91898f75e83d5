@NullMarked
package dev.gyre.engine.internal.optimizer;

import org.jspecify.annotations.NullMarked;
