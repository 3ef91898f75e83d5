@NullMarked
package dev.gyre.models.internal.origin;

import org.jspecify.annotations.NullMarked;
