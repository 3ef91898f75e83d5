package dev.gyre.operators.internal.over;

import dev.gyre.operators.internal.over.Calls.Call;
import dev.gyre.operators.internal.over.Calls.Extent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The documented rules of a streaming window, over lists that keep every row. */
final class NaiveOver {
    private record Kept(Payment row, Set<WindowCall> countsIn) {}

    private final Map<String, List<Kept>> keys = new HashMap<>();
    private final long stateTtl;
    private List<Call> calls;
    private long watermark;
    private long horizon = Long.MIN_VALUE;

    NaiveOver(List<Call> calls, long stateTtl) {
        this.calls = calls;
        this.stateTtl = stateTtl;
    }

    void change(List<Call> newCalls) {
        calls = newCalls;
        keys.values().forEach(rows -> rows.forEach(kept -> kept.countsIn().retainAll(windows())));
    }

    void onWatermark(long time) {
        watermark = time;
        long life = calls.stream()
                .map(Call::extent)
                .mapToLong(extent -> expires(extent) ? extent.start() + 1 : stateTtl)
                .max()
                .orElseThrow();
        horizon = life == Calls.ALL ? horizon : Math.max(horizon, time - life);
        keys.values().removeIf(rows -> rows.get(rows.size() - 1).row().time() <= horizon);
    }

    List<Object> answer(Payment row) {
        List<Kept> rows = row.time() == null ? List.of() : keys.getOrDefault(row.card(), new ArrayList<>());
        List<Object> answer = new ArrayList<>();
        for (Call call : calls) {
            List<Payment> frame = new ArrayList<>();
            if (!rows.isEmpty()) {
                earlier(rows, row.time(), call.extent()).stream()
                        .filter(kept -> kept.countsIn().contains(call.window()))
                        .forEach(kept -> frame.add(kept.row()));
            }
            if (call.extent().end() == 0) {
                frame.add(row);
            }
            answer.add(call.naive().apply(frame));
        }
        if (row.time() != null && (row.time() > horizon || !rows.isEmpty())) {
            rows.add(upTo(rows, row.time()), new Kept(row, windows()));
            keys.put(row.card(), rows);
        }
        return answer;
    }

    private Set<WindowCall> windows() {
        Set<WindowCall> windows = Collections.newSetFromMap(new IdentityHashMap<>());
        calls.forEach(call -> windows.add(call.window()));
        return windows;
    }

    private List<Kept> earlier(List<Kept> rows, long time, Extent extent) {
        int from;
        int to;
        if (extent.kind() == Frame.Kind.ROWS) {
            int place = upTo(rows, time);
            int atMostLate = Math.max(place, upTo(rows, watermark) - StreamFrame.LATE_ROWS);
            from = extent.start() == Calls.ALL ? 0 : (int) Math.max(0, atMostLate - extent.start());
            to = (int) ((extent.start() == Calls.ALL ? atMostLate : place) - Math.max(0, extent.end() - 1));
        } else if (expires(extent)) {
            from = upTo(rows, Math.max(time, watermark) - extent.start() - 1);
            to = upTo(rows, time - extent.end());
        } else {
            from = 0;
            int floor = time < watermark ? upTo(rows, watermark - extent.end()) - StreamFrame.LATE_ROWS : 0;
            to = Math.max(upTo(rows, time - extent.end()), floor);
        }
        return from < to ? rows.subList(from, to) : List.of();
    }

    private static boolean expires(Extent extent) {
        return extent.kind() == Frame.Kind.RANGE && extent.start() != Calls.ALL;
    }

    private static int upTo(List<Kept> rows, long time) {
        int count = rows.size();
        while (count > 0 && rows.get(count - 1).row().time() > time) {
            count--;
        }
        return count;
    }
}
