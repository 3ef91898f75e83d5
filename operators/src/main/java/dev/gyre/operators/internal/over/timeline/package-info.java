@NullMarked
package dev.gyre.operators.internal.over.timeline;

import org.jspecify.annotations.NullMarked;
