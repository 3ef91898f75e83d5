/** The logical plan, which SQL and DataFrames both build. */
@NullMarked
package dev.gyre.engine.internal.plan;

import org.jspecify.annotations.NullMarked;
