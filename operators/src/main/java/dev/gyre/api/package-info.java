/** Rows, types, errors and the interfaces of user functions. */
@NullMarked
package dev.gyre.api;

import org.jspecify.annotations.NullMarked;
