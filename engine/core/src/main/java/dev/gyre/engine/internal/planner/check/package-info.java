@NullMarked
package dev.gyre.engine.internal.planner.check;

import org.jspecify.annotations.NullMarked;
