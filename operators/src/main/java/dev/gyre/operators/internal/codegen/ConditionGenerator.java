package dev.gyre.operators.internal.codegen;

import dev.gyre.api.AtomicType;
import dev.gyre.api.DataType;
import dev.gyre.operators.internal.expression.Case;
import dev.gyre.operators.internal.expression.Coalesce;
import dev.gyre.operators.internal.expression.Comparison;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.In;
import dev.gyre.operators.internal.expression.Logical;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.core.Predicates;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.Ordering;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Generates comparisons, and the expressions that evaluate only as many of their children as they need. */
record ConditionGenerator(Generator generator, ClassBuilder out) {
    private static final String STOP = ClassBuilder.STOP + "\n";
    /** From this many constant candidates on, a hash table is quicker than comparing with each. */
    private static final int FEWEST_HASHED = 10;

    Code generate(Expression expression) {
        if (expression instanceof Comparison comparison) {
            return comparison(comparison);
        }
        if (expression instanceof Logical logical) {
            return logical(logical);
        }
        if (expression instanceof In in) {
            return in(in);
        }
        return expression instanceof Case choice ? choose(choice) : coalesce((Coalesce) expression);
    }

    /** An int that is negative, zero or positive, for two values that are not null. */
    String compare(DataType type, String left, String right) {
        String operands = "(" + left + ", " + right + ")";
        return switch (Layout.of(type)) {
            case BOOLEAN -> "Boolean.compare" + operands;
            case BYTE, SHORT, INT, LONG -> "Long.compare" + operands;
            case FLOAT, DOUBLE -> Ordering.class.getName() + ".compareDoubles" + operands;
            case SLICE ->
                type instanceof AtomicType
                        ? left + ".compareBytes(" + right + ")"
                        : out.object(Ordering.class, context -> new Ordering(type)) + ".compare" + operands;
        };
    }

    private String test(Comparison.Kind kind, DataType type, String left, String right) {
        boolean equality = kind == Comparison.Kind.EQUAL || kind == Comparison.Kind.NULL_SAFE_EQUAL;
        String operator = equality ? " == " : " " + kind.symbol() + " ";
        return switch (Layout.of(type)) {
            case BYTE, SHORT, INT, LONG -> left + operator + right;
            case BOOLEAN -> compare(type, left, right) + operator + "0";
            case FLOAT, DOUBLE -> testFloating(kind, left, right);
            case SLICE ->
                equality && !Types.isNested(type)
                        ? left + ".sameBytes(" + right + ")"
                        : compare(type, left, right) + operator + "0";
        };
    }

    /** Spelled out, since a method would share one profile of its branches among all rules. Only NaN differs from itself. */
    private static String testFloating(Comparison.Kind kind, String left, String right) {
        return switch (kind) {
            case EQUAL, NULL_SAFE_EQUAL -> "(%s == %s || (%1$s != %1$s && %2$s != %2$s))".formatted(left, right);
            case LESS -> "(!(%s >= %s) && %1$s == %1$s)".formatted(left, right);
            case LESS_OR_EQUAL -> "(%s <= %s || %2$s != %2$s)".formatted(left, right);
            case GREATER, GREATER_OR_EQUAL -> testFloating(kind.flip(), right, left);
        };
    }

    private Code comparison(Comparison comparison) {
        Code left = generator.generate(comparison.left());
        Code right = generator.generate(comparison.right());
        String test = test(comparison.kind(), comparison.left().type(), left.value(), right.value());
        if (comparison.kind() == Comparison.Kind.NULL_SAFE_EQUAL) {
            Code result = out.locals(DataType.BOOLEAN, false);
            String eitherNull = "if (%s || %s) %s = %1$s && %2$s; else %3$s = %s;\n"
                    .formatted(left.isNull(), right.isNull(), result.value(), test);
            return result.after(result.statements() + left.statements() + right.statements() + eitherNull);
        }
        Code result = out.locals(DataType.BOOLEAN, left.nullable() || right.nullable());
        return result.after(result.statements()
                + left.statements()
                + left.ifPresent(right.statements() + right.ifPresent(result.assign(Code.of(test)))));
    }

    private Code logical(Logical logical) {
        List<Code> terms = generator.generate(logical.terms());
        boolean decisive = logical.kind() == Logical.Kind.OR;
        return firstDecisive(terms, decisive, term -> (decisive ? "" : "!") + term.value());
    }

    /** The decisive value as soon as a term passes the test; else null if a term was null; else the other value. */
    private Code firstDecisive(List<Code> terms, boolean decisive, Function<Code, String> test) {
        boolean large = ClassBuilder.areLarge(terms);
        Code result = result(DataType.BOOLEAN, terms.stream().anyMatch(Code::nullable), large);
        List<String> blocks = new ArrayList<>();
        for (Code term : terms) {
            String decide = "if (" + test.apply(term) + ") {\n" + result.assign(Code.of("" + decisive)) + STOP + "}\n";
            blocks.add(term.statements() + term.ifNull(result.isNull() + " = true;\n", decide));
        }
        return result.after(
                result.statements() + result.assign(Code.of("" + !decisive)) + out.untilStop(blocks, large));
    }

    private Code in(In in) {
        // A constant that is not valid fails the first row, as in Spark, even if a candidate before it matches.
        boolean allAtOnce = in.candidates().size() >= FEWEST_HASHED
                || in.candidates().stream().anyMatch(Expressions::canFail);
        if (allAtOnce && in.candidates().stream().allMatch(Expressions::isConstant)) {
            return generator.generate(Predicates.inSet(in));
        }
        DataType type = in.value().type();
        Code value = generator.generate(in.value());
        List<Code> candidates = generator.generate(in.candidates());
        Code held = result(type, false, ClassBuilder.areLarge(candidates));
        Code found = firstDecisive(
                candidates, true, candidate -> test(Comparison.Kind.EQUAL, type, held.value(), candidate.value()));
        Code result = out.locals(DataType.BOOLEAN, value.nullable() || found.nullable());
        return result.after(result.statements()
                + value.statements()
                + value.ifPresent(held.statements() + held.assign(Code.of(value.value())) + result.assign(found)));
    }

    private Code choose(Case choice) {
        List<Code> children = generator.generate(choice.children());
        boolean large = ClassBuilder.areLarge(children);
        Code otherwise = children.get(children.size() - 1);
        boolean nullable = otherwise.nullable()
                || IntStream.range(0, children.size() / 2)
                        .anyMatch(i -> children.get(2 * i + 1).nullable());
        Code result = result(choice.type(), nullable, large);
        List<String> blocks = new ArrayList<>();
        for (int i = 0; i + 1 < children.size(); i += 2) {
            Code condition = children.get(i);
            blocks.add(condition.statements() + "if (" + condition.isTrue() + ") {\n"
                    + result.assign(children.get(i + 1)) + STOP + "}\n");
        }
        blocks.add(result.assign(otherwise));
        return result.after(result.statements() + out.untilStop(blocks, large));
    }

    private Code coalesce(Coalesce coalesce) {
        List<Code> children = generator.generate(coalesce.children());
        boolean large = ClassBuilder.areLarge(children);
        Code result = result(coalesce.type(), children.stream().allMatch(Code::nullable), large);
        List<String> blocks = children.stream()
                .map(child -> child.statements() + "if (!" + child.isNull() + ") {\n"
                        + result.assign(Code.of(child.value())) + STOP + "}\n")
                .toList();
        return result.after(result.statements() + out.untilStop(blocks, large));
    }

    private Code result(DataType type, boolean nullable, boolean acrossMethods) {
        return acrossMethods ? out.fields(type, nullable) : out.locals(type, nullable);
    }
}
