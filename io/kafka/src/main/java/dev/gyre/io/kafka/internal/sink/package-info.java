@NullMarked
package dev.gyre.io.kafka.internal.sink;

import org.jspecify.annotations.NullMarked;
