package dev.gyre.connector.testkit;

import dev.gyre.connector.OutputNumber;

/** An output's number that stays as it is. */
record Numbered(long generation, long position, long index) implements OutputNumber {}
