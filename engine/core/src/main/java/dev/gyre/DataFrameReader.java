package dev.gyre;

import dev.gyre.engine.internal.session.Session;

/** Says where a static table is and how to read it. It is for one thread. */
public final class DataFrameReader extends Reader<DataFrameReader> {
    DataFrameReader(Session session) {
        super(session, false);
    }

    @Override
    DataFrameReader self() {
        return this;
    }
}
