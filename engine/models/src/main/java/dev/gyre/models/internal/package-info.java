@NullMarked
package dev.gyre.models.internal;

import org.jspecify.annotations.NullMarked;
