/** What the rest of the module shares: settings, errors, and the contract between operators and whoever drives them. */
@NullMarked
package dev.gyre.operators.internal;

import org.jspecify.annotations.NullMarked;
