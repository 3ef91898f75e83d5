@NullMarked
package dev.gyre.engine.internal.planner.change;

import org.jspecify.annotations.NullMarked;
