/** The contract between the planner and the runtime: a query as a deterministic machine that one thread feeds. */
@NullMarked
package dev.gyre.engine.internal.dataflow;

import org.jspecify.annotations.NullMarked;
