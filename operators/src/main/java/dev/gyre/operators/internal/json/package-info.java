@NullMarked
package dev.gyre.operators.internal.json;

import org.jspecify.annotations.NullMarked;
