@NullMarked
package dev.gyre.benchmarks.models;

import org.jspecify.annotations.NullMarked;
