@NullMarked
package dev.gyre.benchmarks.harness;

import org.jspecify.annotations.NullMarked;
