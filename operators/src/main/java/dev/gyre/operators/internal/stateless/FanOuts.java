package dev.gyre.operators.internal.stateless;

import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.codegen.Template;
import dev.gyre.operators.internal.stateful.OperatorContext;
import java.lang.invoke.MethodHandles;
import java.util.List;

/** Makes trees of {@link FanOut}s, so that each consumer has a call of its own, which a loop over them would not give it. */
public final class FanOuts {
    private static final Template<Operator> TEMPLATE =
            new Template<>(MethodHandles.lookup(), Operator.class, FanOut.class);

    private FanOuts() {}

    /** One operator that feeds all of these, in their order. */
    public static Operator of(List<Operator> operators, OperatorContext context) {
        int half = operators.size() / 2;
        return half == 0
                ? operators.get(0)
                : context.own(
                        TEMPLATE,
                        of(operators.subList(0, half), context),
                        of(operators.subList(half, operators.size()), context));
    }
}
