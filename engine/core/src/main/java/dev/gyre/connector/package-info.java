/** The contracts of sources and sinks, for those who write their own. */
@NullMarked
package dev.gyre.connector;

import org.jspecify.annotations.NullMarked;
