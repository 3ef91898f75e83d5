@NullMarked
package dev.gyre.cli.internal;

import org.jspecify.annotations.NullMarked;
