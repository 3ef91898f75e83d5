@NullMarked
package dev.gyre.engine.internal.dataflow.parallel;

import org.jspecify.annotations.NullMarked;
