package dev.gyre.operators.internal.json;

/** What a JSON value starts with. */
enum JsonToken {
    OBJECT,
    ARRAY,
    STRING,
    /** A number without a fraction or an exponent. */
    INTEGER,
    /** Any other number, NaN and the infinities among them. */
    FRACTION,
    TRUE,
    FALSE,
    NULL
}
