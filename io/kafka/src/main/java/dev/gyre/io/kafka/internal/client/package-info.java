@NullMarked
package dev.gyre.io.kafka.internal.client;

import org.jspecify.annotations.NullMarked;
