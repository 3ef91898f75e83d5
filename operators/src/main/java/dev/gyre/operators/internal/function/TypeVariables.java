package dev.gyre.operators.internal.function;

import dev.gyre.api.DataType;
import java.util.HashMap;
import java.util.Map;

/** What the variables of a signature stand for: the common type of all that each has met. */
final class TypeVariables {
    private final Map<String, DataType> types = new HashMap<>();
    private boolean conflicting;

    void meet(String variable, DataType type) {
        DataType common = Coercion.commonTypeWithoutStrings(get(variable), type);
        if (common == null) {
            conflicting = true;
        } else {
            types.put(variable, common);
        }
    }

    DataType get(String variable) {
        return types.getOrDefault(variable, DataType.VOID);
    }

    boolean conflicting() {
        return conflicting;
    }
}
