@NullMarked
package dev.gyre.engine.internal.planner.aggregate;

import org.jspecify.annotations.NullMarked;
