@NullMarked
package dev.gyre.benchmarks.io;

import org.jspecify.annotations.NullMarked;
