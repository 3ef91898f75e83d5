package dev.gyre.benchmarks.harness;

/** Takes transactions from the application thread. */
public interface Receiver {
    void send(long id, long card, double amount, int category, long time);
}
