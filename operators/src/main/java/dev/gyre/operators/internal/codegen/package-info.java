@NullMarked
package dev.gyre.operators.internal.codegen;

import org.jspecify.annotations.NullMarked;
