package dev.gyre.api;

/** Distinct keys that are never null, in the order of their insertion, each with a value that may be. */
public record MapType(DataType keyType, DataType valueType) implements DataType {
    public MapType {
        keyType = StructType.nested(keyType);
        valueType = StructType.nested(valueType);
    }

    @Override
    public String sql() {
        return "MAP<" + keyType.sql() + ", " + valueType.sql() + ">";
    }
}
