@NullMarked
package dev.gyre.engine.internal.planner.over;

import org.jspecify.annotations.NullMarked;
