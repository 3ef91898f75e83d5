package dev.gyre.api;

/** The types without parameters. */
public enum AtomicType implements DataType {
    VOID,
    BOOLEAN,
    TINYINT,
    SMALLINT,
    INT,
    BIGINT,
    FLOAT,
    DOUBLE,
    STRING,
    BINARY,
    DATE,
    TIMESTAMP,
    TIMESTAMP_NTZ;

    @Override
    public String sql() {
        return name();
    }
}
