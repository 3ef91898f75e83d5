/** The interface through which Gyre reads and writes files, so that an object store can stand in for a disk. */
@NullMarked
package dev.gyre.storage;

import org.jspecify.annotations.NullMarked;
