@NullMarked
package dev.gyre.operators.internal.text;

import org.jspecify.annotations.NullMarked;
