@NullMarked
package dev.gyre.benchmarks.runtime;

import org.jspecify.annotations.NullMarked;
