@NullMarked
package dev.gyre.samples;

import org.jspecify.annotations.NullMarked;
