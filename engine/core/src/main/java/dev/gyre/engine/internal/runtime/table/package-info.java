@NullMarked
package dev.gyre.engine.internal.runtime.table;

import org.jspecify.annotations.NullMarked;
