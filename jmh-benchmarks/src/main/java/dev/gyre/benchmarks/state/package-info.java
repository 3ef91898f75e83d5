@NullMarked
package dev.gyre.benchmarks.state;

import org.jspecify.annotations.NullMarked;
