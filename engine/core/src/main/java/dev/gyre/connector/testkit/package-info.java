/** Holds a source or sink to its contract. It needs no test framework: a check that fails throws an AssertionError. */
@NullMarked
package dev.gyre.connector.testkit;

import org.jspecify.annotations.NullMarked;
