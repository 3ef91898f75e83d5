@NullMarked
package dev.gyre.engine.internal.runtime.agent;

import org.jspecify.annotations.NullMarked;
