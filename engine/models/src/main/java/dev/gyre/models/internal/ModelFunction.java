package dev.gyre.models.internal;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.StructType;
import dev.gyre.engine.internal.dataflow.RelationReader;
import dev.gyre.engine.internal.dataflow.StoredResource;
import dev.gyre.engine.internal.plan.ConnectorRelation;
import dev.gyre.models.internal.format.Model;
import dev.gyre.operators.internal.expression.Cast;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.Field;
import dev.gyre.operators.internal.expression.Struct;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.MethodCall;
import dev.gyre.operators.internal.function.Resolver;
import dev.gyre.operators.internal.function.Signature;
import dev.gyre.operators.internal.row.Slice;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A model as a function of SQL. As a resource, it gives the label of the version in use. */
public final class ModelFunction implements Resolver, StoredResource<Slice> {
    static final DataType SCORES = new ArrayType(DataType.DOUBLE);

    private final String name;
    private final ModelConnector connector;
    private final DataType type;
    private final @Nullable Model first;

    /** The model is null if the registry is down. Calls are then checked when a query loads one. */
    ModelFunction(String name, ModelConnector connector, DataType type, @Nullable Model model) {
        this.name = name;
        this.connector = connector;
        this.type = type;
        if (model != null) {
            checkResult(model);
        }
        first = model;
    }

    static DataType resultOf(Model model) {
        return model.outputCount() == 1 ? DataType.DOUBLE : SCORES;
    }

    String name() {
        return name;
    }

    @Override
    public Expression resolve(Invocation call) {
        call.requireCount(1, Integer.MAX_VALUE);
        List<String> fields = new ArrayList<>();
        List<Expression> features = new ArrayList<>();
        if (call.size() == 1 && call.type(0) instanceof StructType struct) {
            for (int i = 0; i < struct.size(); i++) {
                if (isFeature(struct.field(i).dataType())) {
                    fields.add(struct.field(i).name());
                    features.add(asDouble(
                            Expressions.unlabeled(call.argument(0)) instanceof Struct built
                                    ? built.children().get(i)
                                    : new Field(call.argument(0), i)));
                }
            }
            if (fields.isEmpty()) {
                throw call.wrongType(0, "a struct of numbers");
            }
        } else {
            for (int i = 0; i < call.size(); i++) {
                if (!isFeature(call.type(i))) {
                    throw call.wrongType(i, "a number or a BOOLEAN");
                }
                features.add(asDouble(call.argument(i)));
            }
        }
        Usage usage = new Usage(this, features.size(), fields);
        if (first != null) {
            usage.bind(first);
        }
        return bind(call.name(), type == DataType.DOUBLE ? "score" : "scores", type, features, usage);
    }

    /** The call of {@code model_version} for this model. */
    Expression version(Invocation call) {
        return bind(call.name(), "version", DataType.STRING, call.arguments(), this);
    }

    /** Even with constant arguments the result is no constant, since the model may change. */
    private static Expression bind(
            String name, String method, DataType type, List<Expression> arguments, Object resource) {
        return MethodCall.of(Signature.of(ModelCalls.class, method), resource)
                .with(MethodCall.Purity.REPEATABLE)
                .call(name, type, arguments);
    }

    private static boolean isFeature(DataType type) {
        return Types.isNumeric(type) || type == DataType.BOOLEAN || type == DataType.VOID;
    }

    private static Expression asDouble(Expression feature) {
        return feature.type() == DataType.DOUBLE ? feature : new Cast(feature, DataType.DOUBLE, Cast.Mode.EXPLICIT);
    }

    @Override
    public ConnectorRelation relation() {
        return connector.relation();
    }

    @Override
    public Slice load(RelationReader reader) {
        return Slice.of(loadModel(reader).version());
    }

    LoadedModel loadModel(RelationReader reader) {
        LoadedModel loaded = connector.load(reader);
        checkResult(loaded.model());
        return loaded;
    }

    private void checkResult(Model model) {
        if (!resultOf(model).equals(type)) {
            throw new GyreException(
                    "MODEL_RESULT_MISMATCH",
                    "%s returns %s, but its model gives %s. Create the function with RETURNS %3$s."
                            .formatted(name, type.sql(), resultOf(model).sql()));
        }
    }
}
