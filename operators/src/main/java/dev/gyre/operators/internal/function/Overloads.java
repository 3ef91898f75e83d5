package dev.gyre.operators.internal.function;

import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.operators.internal.expression.Call;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.row.Ordering;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Picks, among the {@link Scalar} methods of one name, the one that needs the mildest implicit casts. */
final class Overloads {
    /** Where casts are equally mild, as from a string or a null, the earlier target wins. */
    private static final List<DataType> PREFERRED =
            List.of(DataType.STRING, DataType.DOUBLE, DataType.BIGINT, DataType.INT, DataType.TIMESTAMP, DataType.DATE);

    private static final int LOSSLESS = 10;
    private static final int LOSSY = 100;
    private static final int THROUGH_TEXT = 1_000;

    private record Match(Signature signature, List<DataType> targets, TypeVariables variables, int cost) {
        int preference() {
            return targets.stream()
                    .mapToInt(type -> PREFERRED.contains(type) ? PREFERRED.indexOf(type) : PREFERRED.size())
                    .sum();
        }
    }

    private Overloads() {}

    static Call resolve(Invocation call, String name, List<Signature> overloads) {
        List<Signature> sized = overloads.stream()
                .filter(signature -> signature.accepts(call.size()))
                .toList();
        if (sized.isEmpty()) {
            throw call.wrongCount(overloads.stream()
                    .sorted(Comparator.comparingInt(Signature::fewestArguments))
                    .map(signature -> (signature.variadic() ? "at least " : "") + signature.fewestArguments())
                    .distinct()
                    .collect(Collectors.joining(" or ")));
        }
        List<Match> matches =
                sized.stream().map(signature -> match(call, signature)).toList();
        Match best = matches.stream()
                .filter(match -> match.targets.size() == call.size() && !match.variables.conflicting())
                .min(Comparator.comparingInt(Match::cost)
                        .thenComparingInt(
                                match -> -match.signature.declaration().priority())
                        .thenComparingInt(Match::preference)
                        .thenComparing(match -> match.signature.toString()))
                .orElseThrow(() -> refusal(call, matches));
        return bind(call, name, best);
    }

    /** The targets stop at the first argument that does not fit. */
    private static Match match(Invocation call, Signature signature) {
        TypeVariables variables = new TypeVariables();
        for (int i = 0; i < call.size(); i++) {
            signature.argument(i).pattern().collect(call.type(i), variables);
        }
        List<DataType> targets = new ArrayList<>();
        int cost = 0;
        for (int i = 0; i < call.size(); i++) {
            Signature.Argument argument = signature.argument(i);
            DataType actual = call.type(i);
            DataType target = argument.pattern().target(actual, variables);
            if (target == null
                    || (argument.parameter().isAnnotationPresent(Exact.class) && cost(actual, target) >= LOSSLESS)) {
                break;
            }
            targets.add(target);
            cost += cost(actual, target);
        }
        return new Match(signature, targets, variables, cost);
    }

    private static int cost(DataType from, DataType to) {
        if (from.equals(to) || from == DataType.VOID) {
            return 0;
        }
        if (Types.isNested(from)) {
            List<DataType> parts = Types.parts(from);
            return IntStream.range(0, parts.size())
                    .map(i -> Types.sameShape(from, to)
                            ? cost(parts.get(i), Types.parts(to).get(i))
                            : THROUGH_TEXT)
                    .max()
                    .orElse(0);
        }
        if (from == DataType.STRING || to == DataType.STRING) {
            return THROUGH_TEXT;
        }
        if (Types.isInterval(from)) {
            return 1;
        }
        if (Types.isIntegral(from) && Types.isIntegral(to) && Types.alwaysConverts(from, to)) {
            return to == DataType.SMALLINT ? 1 : to == DataType.INT ? 2 : 3;
        }
        if (to == DataType.DOUBLE || to == DataType.TIMESTAMP) {
            return LOSSLESS;
        }
        return to != DataType.DATE && (Types.isDatetime(to) || Types.alwaysConverts(from, to)) ? LOSSLESS + 1 : LOSSY;
    }

    private static Call bind(Invocation call, String name, Match match) {
        Signature signature = match.signature;
        List<Expression> arguments = new ArrayList<>();
        for (int i = 0; i < call.size(); i++) {
            if (signature.argument(i).parameter().isAnnotationPresent(Constant.class)) {
                call.requireConstant(i);
            }
            arguments.add(Coercion.implicitCast(call.argument(i), match.targets.get(i)));
        }
        MethodCall method = MethodCall.of(signature);
        Call bound = (name.equals(signature.declaration().tryName()) ? method.asLenient() : method)
                .call(name, signature.result().instantiate(match.variables, match.targets), arguments);
        for (Parameter parameter : signature.method().getParameters()) {
            if (parameter.getType() == Ordering.class) {
                call.requireOrderable(signature.scratchType(parameter.getAnnotation(Scratch.class), bound));
            }
        }
        return bound;
    }

    private static GyreException refusal(Invocation call, List<Match> matches) {
        if (call.size() == 2 && Call.isOperator(call.name())) {
            return call.wrongOperands();
        }
        int furthest =
                matches.stream().mapToInt(match -> match.targets.size()).max().orElseThrow();
        List<Signature> nearest = matches.stream()
                .filter(match -> match.targets.size() == furthest)
                .map(Match::signature)
                .toList();
        if (furthest == call.size()) {
            return call.differentTypes(nearest.get(0).declaration().mismatch(), call.arguments());
        }
        return call.wrongType(
                furthest,
                nearest.stream()
                        .map(signature -> signature.argument(furthest).pattern().toString())
                        .distinct()
                        .sorted()
                        .collect(Collectors.joining(" or ")));
    }
}
