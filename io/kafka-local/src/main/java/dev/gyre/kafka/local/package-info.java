@NullMarked
package dev.gyre.kafka.local;

import org.jspecify.annotations.NullMarked;
