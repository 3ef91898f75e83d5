package dev.gyre;

/** What a query is doing at one moment. Only Gyre implements this interface. */
public interface StreamingQueryStatus {
    /** In words. While senders are held back, it names the cause. */
    String message();

    /** Whether there is input that no commit covers yet. */
    boolean isDataAvailable();

    boolean isTriggerActive();

    String json();

    String prettyJson();
}
