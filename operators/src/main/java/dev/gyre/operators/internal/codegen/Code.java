package dev.gyre.operators.internal.codegen;

/**
 * The Java source of one expression. The statements use only fields, the rows {@code left} and {@code right}, and
 * locals of their own, so they can move to a method of their own. After them, {@code isNull} and {@code value} are cheap
 * to read any number of times; the value means nothing if it is null.
 */
record Code(String statements, String isNull, String value) {
    static final String NEVER = "false";

    static Code of(String value) {
        return new Code("", NEVER, value);
    }

    boolean nullable() {
        return !isNull.equals(NEVER);
    }

    int size() {
        return statements.length();
    }

    /** The same result after other statements. */
    Code after(String newStatements) {
        return new Code(newStatements, isNull, value);
    }

    /** The test that it is neither null nor false. */
    String isTrue() {
        return nullable() ? "(!" + isNull + " && " + value + ")" : value;
    }

    /** Statements that run only if it is not null. */
    String ifPresent(String then) {
        return nullable() ? "if (!" + isNull + ") {\n" + then + "}\n" : then;
    }

    /** Statements that run one way or the other. */
    String ifNull(String then, String otherwise) {
        return nullable() ? "if (" + isNull + ") {\n" + then + "} else {\n" + otherwise + "}\n" : otherwise;
    }

    /** Statements that compute {@code source} and leave it in the variables that this reads. */
    String assign(Code source) {
        return source.statements + (nullable() ? isNull + " = " + source.isNull + ";\n" : "") + value + " = "
                + source.value + ";\n";
    }
}
