package dev.gyre.api;

/** A list of values of one type, any of which may be null. */
public record ArrayType(DataType elementType) implements DataType {
    public ArrayType {
        elementType = StructType.nested(elementType);
    }

    @Override
    public String sql() {
        return "ARRAY<" + elementType.sql() + ">";
    }
}
