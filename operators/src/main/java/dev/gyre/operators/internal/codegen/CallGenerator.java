package dev.gyre.operators.internal.codegen;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.DecimalType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.expression.Call;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Lambda;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.expression.Variable;
import dev.gyre.operators.internal.function.MethodCall;
import dev.gyre.operators.internal.function.NullResult;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Signature;
import dev.gyre.operators.internal.function.cast.Casts;
import dev.gyre.operators.internal.row.ArrayWriter;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Decimal;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.row.Value;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Generates one call of a function's method, by the convention that {@link Scalar} describes. */
final class CallGenerator {
    private final Generator generator;
    private final ClassBuilder out;
    private final Injector injector;
    private final Call call;
    private final MethodCall target;
    /** What is evaluated ahead of the call, in order. If one is null, so is the result, and the rest are skipped. */
    private final List<Code> prerequisites = new ArrayList<>();

    private final StringBuilder setUp = new StringBuilder();
    private @Nullable String nullResult;

    CallGenerator(Generator generator, ClassBuilder out, Injector injector, Call call) {
        this.generator = generator;
        this.out = out;
        this.injector = injector;
        this.call = call;
        this.target = (MethodCall) call.implementation();
    }

    Code generate() {
        Method method = target.signature().method();
        List<@Nullable Code> operands = operands();
        List<String> passed = new ArrayList<>();
        int position = 0;
        for (Parameter parameter : method.getParameters()) {
            passed.add(
                    Signature.isArgument(parameter) ? argument(parameter, position++, operands) : injected(parameter));
        }
        String invocation =
                out.nameOf(method.getDeclaringClass()) + "." + method.getName() + "(" + String.join(", ", passed) + ")";
        boolean nullable = target.lenient()
                || target.signature().mayGiveNull()
                || prerequisites.stream().anyMatch(Code::nullable);
        Code result = out.locals(call.type(), nullable);
        String statements = setUp + guarded(receive(method.getReturnType(), invocation, result));
        for (int i = prerequisites.size() - 1; i >= 0; i--) {
            statements =
                    prerequisites.get(i).statements() + prerequisites.get(i).ifPresent(statements);
        }
        return result.after(result.statements() + statements);
    }

    /** The code of each argument that needs any, kept short where one method has to hold them all. */
    private List<@Nullable Code> operands() {
        List<@Nullable Code> operands = new ArrayList<>();
        List<Code> inline = new ArrayList<>();
        for (int i = 0; i < call.arguments().size(); i++) {
            Expression argument = call.arguments().get(i);
            boolean variadic = target.signature().argument(i).variadic();
            Code code = argument instanceof Lambda || (variadic && preset(argument) != null)
                    ? null
                    : generator.generate(argument);
            if (code != null && !variadic) {
                inline.add(code);
                code = code.size() > 0 && ClassBuilder.areLarge(inline) ? out.outline(argument.type(), code) : code;
            }
            operands.add(code);
        }
        return operands;
    }

    private String argument(Parameter parameter, int position, List<@Nullable Code> operands) {
        Class<?> javaType = parameter.getType();
        boolean takesNull = target.signature().argument(position).takesNull();
        if (javaType == Value[].class) {
            return variadic(position, operands, takesNull);
        }
        Code code = operands.get(position);
        if (code == null) {
            return closure((Lambda) call.arguments().get(position));
        }
        DataType type = call.arguments().get(position).type();
        prerequisites.add(takesNull ? Code.of("").after(code.statements()) : code);
        if (javaType == Value.class) {
            String holder = out.object(Value.class, context -> new Value(type));
            setUp.append(Java.store(holder, type, takesNull ? code : Code.of(code.value())));
            return holder;
        }
        if (javaType == Decimal.class) {
            int scale = Types.asDecimal(type).scale();
            return "%s.set(%s, %d)".formatted(out.object(Decimal.class, context -> new Decimal()), code.value(), scale);
        }
        if (javaType == BinaryRow.class) {
            String view = out.object(BinaryRow.class, context -> new BinaryRow(Injector.fieldCount(type)));
            return view + (type instanceof ArrayType ? ".wrapArray(" : ".wrap(") + code.value() + ")";
        }
        return code.value();
    }

    private String variadic(int first, List<@Nullable Code> operands, boolean takesNull) {
        List<Expression> arguments = call.arguments().stream().skip(first).toList();
        String holders = holders(arguments);
        String anyNull = takesNull ? Code.NEVER : out.field("boolean", "anyNull");
        List<String> blocks = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i++) {
            Code code = operands.get(first + i);
            if (code == null) {
                continue;
            }
            String check =
                    takesNull || !code.nullable() ? "" : "if (" + code.isNull() + ") " + ClassBuilder.STOP + "\n";
            blocks.add(code.statements()
                    + check
                    + Java.store(
                            holders + "[" + i + "]",
                            arguments.get(i).type(),
                            takesNull ? code : Code.of(code.value())));
        }
        if (!takesNull) {
            blocks.add(0, anyNull + " = true;\n");
            blocks.add(anyNull + " = false;\n");
        }
        prerequisites.add(new Code(out.untilStop(blocks, true), anyNull, ""));
        return holders;
    }

    private String holders(List<? extends Expression> expressions) {
        return out.object(
                Value[].class,
                context -> expressions.stream()
                        .map(each -> Value.of(preset(each), each.type()))
                        .toArray(Value[]::new));
    }

    /** The value of a literal, which its holder is given once and for all, so that a long list of them needs no code. */
    private static @Nullable Object preset(Expression argument) {
        return Casts.foldWidening(argument) instanceof Literal literal ? literal.value() : null;
    }

    private String closure(Lambda lambda) {
        String parameters = holders(lambda.parameters());
        Map<String, Code> bound = new HashMap<>();
        for (int i = 0; i < lambda.parameters().size(); i++) {
            Variable parameter = lambda.parameters().get(i);
            bound.put(parameter.name(), Java.load(parameters + "[" + i + "]", parameter.type()));
        }
        Code body = generator.generate(lambda.body(), bound);
        DataType type = lambda.type();
        String result = out.object(Value.class, context -> new Value(type));
        setUp.append(ClassBuilder.holdRows());
        return out.closure(parameters, body.statements() + Java.store(result, type, body) + "return " + result + ";\n");
    }

    private String injected(Parameter parameter) {
        Class<?> type = parameter.getType();
        if (type.isInterface()) {
            // The JIT profiles this cast for this call alone, and so knows the class inside the function, where all
            // calls meet.
            return "((%s) %s)".formatted(out.nameOf(type), out.object(Object.class, injector.maker(parameter, call)));
        }
        String field = out.object(type, injector.maker(parameter, call));
        if (type == NullResult.class) {
            nullResult = field;
        } else if (type == SliceBuilder.class) {
            return field + ".clear()";
        }
        return type == ArrayWriter.class || type == RowWriter.class ? field + ".reset()" : field;
    }

    private String receive(Class<?> javaType, String invocation, Code result) {
        DataType type = call.type();
        String returned = out.name("returned");
        String statement = out.nameOf(javaType) + " " + returned + " = " + invocation + ";\n";
        if (javaType == Value.class) {
            return statement + result.assign(Java.load(returned, type));
        }
        if (javaType.isPrimitive()) {
            String isNull = nullResult == null ? Code.NEVER : nullResult + ".take()";
            return statement + result.assign(new Code("", isNull, "(" + Java.type(type) + ") " + returned));
        }
        String value = returned;
        if (javaType == Decimal.class) {
            String decimalType = out.object(DecimalType.class, context -> type);
            value += ".require(" + decimalType + (Layout.of(type) == Layout.SLICE ? ").toSlice()" : ").low()");
        }
        Code present =
                new Code("", target.signature().mayGiveNull() ? "(" + returned + " == null)" : Code.NEVER, value);
        // The value comes first, so that a lenient call that fails in it stays null.
        return statement
                + present.ifPresent(result.value() + " = " + value + ";\n"
                        + (result.nullable() ? result.isNull() + " = false;\n" : ""));
    }

    private String guarded(String statements) {
        if (!target.canFail() && !target.lenient()) {
            return statements;
        }
        String handler = target.lenient() ? "" : "throw " + out.located(call) + ";";
        return "try {\n%s} catch (%s failure) {%s}\n".formatted(statements, DataException.class.getName(), handler);
    }
}
