@NullMarked
package dev.gyre.monitor.internal;

import org.jspecify.annotations.NullMarked;
