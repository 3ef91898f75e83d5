package dev.gyre.connector;

/**
 * A stretch of a source's input: a file, or a range of one partition. Gyre records a split before it reads it, and
 * keeps the latest of each key in the checkpoint, so neither part may hold a secret.
 *
 * @param key names the file or partition, and is fit to show in messages
 * @param extent says which part of it, in whatever form the source likes
 */
public record Split(String key, String extent) {}
