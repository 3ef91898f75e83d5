package dev.gyre.benchmarks.runtime;

/** What a forked JVM needs for the journal. */
final class Flags {
    static final String OPENS = "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED";
    static final String EXPORTS = "--add-exports=java.base/sun.nio.ch=ALL-UNNAMED";

    private Flags() {}
}
