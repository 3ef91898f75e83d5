package dev.gyre.engine.internal.runtime.stage;

import dev.gyre.api.StructType;

/**
 * One of a query's streams.
 *
 * @param key ties it to its past across restarts
 */
public record StreamInfo(String key, StructType schema) {}
