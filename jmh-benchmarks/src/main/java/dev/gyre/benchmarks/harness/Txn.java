package dev.gyre.benchmarks.harness;

/** A transaction, for the engines that pass objects. */
public final class Txn {
    public long id;
    public long card;
    public double amount;
    public int category;
    public long time;
}
