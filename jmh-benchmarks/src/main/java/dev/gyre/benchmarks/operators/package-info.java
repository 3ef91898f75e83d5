@NullMarked
package dev.gyre.benchmarks.operators;

import org.jspecify.annotations.NullMarked;
