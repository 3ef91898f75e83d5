@NullMarked
package dev.gyre.benchmarks.report;

import org.jspecify.annotations.NullMarked;
