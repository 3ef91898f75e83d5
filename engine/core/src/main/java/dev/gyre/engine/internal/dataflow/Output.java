package dev.gyre.engine.internal.dataflow;

import dev.gyre.connector.OutputMode;
import dev.gyre.engine.internal.plan.Plan;

/** A result that a query delivers. */
public record Output(Plan plan, OutputMode mode) {}
