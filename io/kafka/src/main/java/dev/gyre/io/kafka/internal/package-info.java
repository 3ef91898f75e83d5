@NullMarked
package dev.gyre.io.kafka.internal;

import org.jspecify.annotations.NullMarked;
