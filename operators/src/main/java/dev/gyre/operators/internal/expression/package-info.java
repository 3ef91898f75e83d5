/** Expressions whose names and types are resolved: immutable trees that the planner rewrites and the code generator compiles. */
@NullMarked
package dev.gyre.operators.internal.expression;

import org.jspecify.annotations.NullMarked;
