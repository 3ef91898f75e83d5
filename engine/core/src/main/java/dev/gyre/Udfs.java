package dev.gyre;

import dev.gyre.api.Aggregator;
import dev.gyre.api.DataType;
import dev.gyre.api.Row;
import dev.gyre.api.StructType;
import dev.gyre.api.UDF0;
import dev.gyre.api.UDF1;
import dev.gyre.api.UDF2;
import dev.gyre.api.UDF3;
import dev.gyre.api.UDF4;
import dev.gyre.api.UDF5;
import dev.gyre.api.UDF6;
import dev.gyre.engine.internal.session.ModelLoader;
import dev.gyre.engine.internal.session.Session;
import dev.gyre.operators.internal.aggregate.UserAggregate;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.FunctionRegistry;
import dev.gyre.operators.internal.function.user.BoxedCode;
import dev.gyre.operators.internal.function.user.UserFunction;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Registers Java code as SQL functions of one {@link Gyre}. A name may be registered again, or hide a built-in function;
 * queries that were already made keep what they had.
 *
 * <p>A function runs on the threads of the queries that use it, perhaps on several at once. It must give equal results
 * for equal arguments, unless it is registered through {@link #nondeterministic}. An exception from it fails the row
 * with {@code FAILED_EXECUTE_UDF}.
 *
 * <p>There are three forms. Those with a {@link UDF1} and its kin are Spark's: arguments come boxed and are not cast.
 * Those with a lambda of primitives, such as {@code (double amount) -> amount * 2}, cast their arguments, allocate
 * nothing, and give null for a null without a call. Those with declared parameters get any number of arguments as a
 * {@link Row} that is valid during the call.
 */
@SuppressWarnings("FunctionalInterfaceClash") // The types that a lambda declares for its parameters choose the form.
public final class Udfs {
    private final Session session;
    private final FunctionRegistry functions;
    private final boolean deterministic;

    Udfs(Session session, boolean deterministic) {
        this.session = session;
        this.functions = session.functions();
        this.deterministic = deterministic;
    }

    /**
     * Registers functions whose results may vary. Each call that a query spells out is then made, and none is shared or
     * moved. Recovery calls them again, and may not get the results that were already delivered.
     */
    public Udfs nondeterministic() {
        return new Udfs(session, false);
    }

    public <R> void register(String name, UDF0<R> function, DataType returnType) {
        boxed(name, 0, returnType, arguments -> function.call());
    }

    public <T1, R> void register(String name, UDF1<T1, R> function, DataType returnType) {
        boxed(name, 1, returnType, arguments -> function.call(at(arguments, 0)));
    }

    public <T1, T2, R> void register(String name, UDF2<T1, T2, R> function, DataType returnType) {
        boxed(name, 2, returnType, arguments -> function.call(at(arguments, 0), at(arguments, 1)));
    }

    public <T1, T2, T3, R> void register(String name, UDF3<T1, T2, T3, R> function, DataType returnType) {
        boxed(name, 3, returnType, arguments -> function.call(at(arguments, 0), at(arguments, 1), at(arguments, 2)));
    }

    public <T1, T2, T3, T4, R> void register(String name, UDF4<T1, T2, T3, T4, R> function, DataType returnType) {
        boxed(
                name,
                4,
                returnType,
                arguments -> function.call(at(arguments, 0), at(arguments, 1), at(arguments, 2), at(arguments, 3)));
    }

    public <T1, T2, T3, T4, T5, R> void register(
            String name, UDF5<T1, T2, T3, T4, T5, R> function, DataType returnType) {
        boxed(
                name,
                5,
                returnType,
                arguments -> function.call(
                        at(arguments, 0), at(arguments, 1), at(arguments, 2), at(arguments, 3), at(arguments, 4)));
    }

    public <T1, T2, T3, T4, T5, T6, R> void register(
            String name, UDF6<T1, T2, T3, T4, T5, T6, R> function, DataType returnType) {
        boxed(
                name,
                6,
                returnType,
                arguments -> function.call(
                        at(arguments, 0),
                        at(arguments, 1),
                        at(arguments, 2),
                        at(arguments, 3),
                        at(arguments, 4),
                        at(arguments, 5)));
    }

    public void register(String name, DoubleUnaryOperator function) {
        define(name, List.of(DataType.DOUBLE), DataType.DOUBLE, "ofDouble", function);
    }

    public void register(String name, DoubleBinaryOperator function) {
        define(name, List.of(DataType.DOUBLE, DataType.DOUBLE), DataType.DOUBLE, "ofDoubles", function);
    }

    public void register(String name, DoublePredicate function) {
        define(name, List.of(DataType.DOUBLE), DataType.BOOLEAN, "testDouble", function);
    }

    public void register(String name, LongUnaryOperator function) {
        define(name, List.of(DataType.BIGINT), DataType.BIGINT, "ofLong", function);
    }

    public void register(String name, LongBinaryOperator function) {
        define(name, List.of(DataType.BIGINT, DataType.BIGINT), DataType.BIGINT, "ofLongs", function);
    }

    public void register(String name, LongPredicate function) {
        define(name, List.of(DataType.BIGINT), DataType.BOOLEAN, "testLong", function);
    }

    /** A function of parameters such as {@code "amount DOUBLE, country STRING"}, which its arguments are cast to. */
    public void register(String name, String parameters, Function<Row, ?> function, DataType returnType) {
        ofRow(name, parameters, returnType, "rowToObject", function);
    }

    /** A function of declared parameters that gives a {@code DOUBLE} without boxing it. */
    public void registerDouble(String name, String parameters, ToDoubleFunction<Row> function) {
        ofRow(name, parameters, DataType.DOUBLE, "rowToDouble", function);
    }

    /** A function of declared parameters that gives a {@code BIGINT} without boxing it. */
    public void registerLong(String name, String parameters, ToLongFunction<Row> function) {
        ofRow(name, parameters, DataType.BIGINT, "rowToLong", function);
    }

    /** A function of declared parameters that gives a {@code BOOLEAN}. */
    public void registerBoolean(String name, String parameters, Predicate<Row> function) {
        ofRow(name, parameters, DataType.BOOLEAN, "testRow", function);
    }

    /** An aggregate, whose class declares its types. A checkpoint keeps its state while its name and buffer type stay. */
    public void register(String name, Aggregator<?, ?, ?> aggregator) {
        FunctionRegistry.checkName(name);
        functions.define(name, new UserAggregate(name, aggregator));
    }

    /**
     * Makes a trained model a function with one argument for each feature, or one struct of features by name. It gives a
     * {@code DOUBLE}, which for two classes is the probability of the second, or an array for more. A running query
     * follows changes of the file or alias. This needs {@code gyre-models} on the class path.
     *
     * @param location an XGBoost, LightGBM or ONNX file, an MLflow model's folder, or a {@code models:/} URI
     */
    public void registerModel(String name, String location) {
        FunctionRegistry.checkName(name);
        ModelLoader.find().define(session, name, location, null);
    }

    /** The same for a file or folder. */
    public void registerModel(String name, Path location) {
        registerModel(name, location.toAbsolutePath().toString());
    }

    /**
     * The same with a declared result. A model that gives {@code ARRAY<DOUBLE>} needs it for a query to restart while
     * the registry is down.
     */
    public void registerModel(String name, String location, DataType returnType) {
        FunctionRegistry.checkName(name);
        ModelLoader.find().define(session, name, location, returnType);
    }

    private void boxed(String name, int arity, DataType returnType, BoxedCode code) {
        define(name, Collections.nCopies(arity, null), returnType, "boxed", code);
    }

    private void ofRow(String name, String parameters, DataType returnType, String method, Object function) {
        StructType schema = StructType.fromDDL(parameters).asNullable();
        define(name, Types.parts(schema), returnType, method, function, schema);
    }

    private void define(
            String name, List<@Nullable DataType> parameters, DataType returnType, String method, Object... code) {
        FunctionRegistry.checkName(name);
        DataType result = returnType instanceof StructType struct ? struct.asNullable() : returnType;
        functions.define(name, new UserFunction(parameters, result, deterministic, method, List.of(code)));
    }

    /** The lambda itself checks the class. A null goes to it as it is. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals", "NullAway"})
    private static <T> T at(@Nullable Object[] arguments, int index) {
        return (T) arguments[index];
    }
}
