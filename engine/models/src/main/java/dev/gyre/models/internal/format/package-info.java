@NullMarked
package dev.gyre.models.internal.format;

import org.jspecify.annotations.NullMarked;
