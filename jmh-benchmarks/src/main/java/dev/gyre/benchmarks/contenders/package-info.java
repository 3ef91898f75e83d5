@NullMarked
package dev.gyre.benchmarks.contenders;

import org.jspecify.annotations.NullMarked;
