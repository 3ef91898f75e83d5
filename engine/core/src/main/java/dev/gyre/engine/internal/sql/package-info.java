@NullMarked
package dev.gyre.engine.internal.sql;

import org.jspecify.annotations.NullMarked;
