package dev.gyre.operators.internal.join;

import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.join.table.LookupTable;
import dev.gyre.operators.internal.stateful.KeyedLookup;

/** An operator that looks its rows up in a static table. */
public interface TableLookup extends Operator {
    /** The record that each row is looked up in, in whichever table is in place. */
    KeyedLookup lookup();

    /** Puts a frozen table in place, between two rows. */
    void use(LookupTable table);
}
