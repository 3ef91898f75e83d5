@NullMarked
package dev.gyre.engine.internal.planner;

import org.jspecify.annotations.NullMarked;
