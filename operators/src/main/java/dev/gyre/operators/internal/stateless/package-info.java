@NullMarked
package dev.gyre.operators.internal.stateless;

import org.jspecify.annotations.NullMarked;
