package dev.gyre.operators.internal.expression;

import dev.gyre.api.DataType;
import java.util.List;

/** A typed expression over one input row. Equal deterministic expressions compute the same. */
public sealed interface Expression
        permits ColumnRef,
                Literal,
                Call,
                Cast,
                Comparison,
                Logical,
                Not,
                IsNull,
                In,
                Case,
                Coalesce,
                Field,
                Struct,
                Lambda,
                Variable,
                Let,
                Labeled {
    DataType type();

    boolean nullable();

    List<Expression> children();

    /** This expression over other children of the same types. */
    Expression withChildren(List<Expression> children);

    /** The text for messages and plans, which is also the name of a column that has no alias. */
    String sql();
}
