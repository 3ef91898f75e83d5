@NullMarked
package dev.gyre.engine.internal.planner.join;

import org.jspecify.annotations.NullMarked;
