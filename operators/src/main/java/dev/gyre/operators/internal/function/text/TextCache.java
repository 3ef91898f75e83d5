package dev.gyre.operators.internal.function.text;

import dev.gyre.operators.internal.function.CallSite;
import dev.gyre.operators.internal.row.Slice;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what was made of a text, such as a compiled pattern or a zone. Such an argument is mostly a constant, and
 * else one of a few values, so in steady state a look-up allocates nothing. A function takes a subclass that says what to make as a parameter. Owned by one thread.
 */
public class TextCache<T> {
    /** When the texts weigh more than this, all are forgotten. Every zone's name fits. */
    private static final int MAX_WEIGHT = 1 << 16;

    private static final int WEIGHT_OF_ENTRY = 32;

    private record Key(Slice text) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key && key.text.sameBytes(text);
        }

        @Override
        public int hashCode() {
            int hash = 0;
            for (int i = 0; i < text.length(); i++) {
                hash = 31 * hash + text.byteAt(i);
            }
            return hash;
        }
    }

    private record Entry<T>(Slice text, T value) {}

    private final Function<String, T> maker;
    private final Map<Key, Entry<T>> entries = new HashMap<>();
    private final Key probe = new Key(new Slice());
    private @Nullable Entry<T> last;
    private int weight;

    public TextCache(Function<String, T> maker) {
        this.maker = maker;
    }

    /** Makes the values of a call's constant arguments at once, so that a bad one is refused at the query's start. */
    public TextCache(Function<String, T> maker, CallSite site, int... arguments) {
        this(maker);
        for (int argument : arguments) {
            if (site.constant(argument) instanceof String text) {
                make(Slice.of(text));
            }
        }
    }

    public final T get(Slice text) {
        Entry<T> entry = last;
        if (entry == null || !entry.text.sameBytes(text)) {
            probe.text.wrap(text);
            entry = entries.get(probe);
            if (entry == null) {
                entry = make(text);
            }
            last = entry;
        }
        return entry.value;
    }

    private Entry<T> make(Slice text) {
        Entry<T> entry = new Entry<>(Slice.of(text.toBytes()), maker.apply(text.toString()));
        if (weight > MAX_WEIGHT) {
            entries.clear();
            weight = 0;
        }
        weight += WEIGHT_OF_ENTRY + text.length();
        entries.put(new Key(entry.text), entry);
        return entry;
    }
}
