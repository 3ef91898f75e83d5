@NullMarked
package dev.gyre.monitor;

import org.jspecify.annotations.NullMarked;
