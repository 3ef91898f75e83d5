package dev.gyre.operators.internal.function;

import java.util.List;

/** The reference entry of one {@link Scalar} overload or {@link Rule}. The result is empty if a rule computes it. */
public record FunctionDoc(
        String family, String name, List<String> aliases, String arguments, String result, String doc) {}
