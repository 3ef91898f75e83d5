@NullMarked
package dev.gyre.io.kafka.internal.source;

import org.jspecify.annotations.NullMarked;
