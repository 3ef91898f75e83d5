@NullMarked
package dev.gyre.engine.internal.session;

import org.jspecify.annotations.NullMarked;
