@NullMarked
package dev.gyre.operators.internal.function.user;

import org.jspecify.annotations.NullMarked;
