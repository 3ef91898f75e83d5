package dev.gyre.models.internal.format;

import dev.gyre.api.GyreException;

/** The refusals of a model's file. Whoever knows where the file came from adds that. */
public final class InvalidModel {
    private InvalidModel() {}

    /** The file is not what its library writes. The reason is a clause, such as "tree 3 has a cycle". */
    public static GyreException damaged(String reason) {
        return new GyreException(
                "INVALID_MODEL.DAMAGED", "It is damaged or cut short: %s. Save it again.".formatted(reason));
    }

    /** The file is sound, but cannot be scored here. The reason is whole sentences, with the cure. */
    public static GyreException unsupported(String reason) {
        return new GyreException("INVALID_MODEL.UNSUPPORTED", reason);
    }

    public static GyreException pickled() {
        return new GyreException(
                "INVALID_MODEL.PICKLED",
                "It is a pickle or an archive, which could run any code, so Gyre never opens one. Save the booster with save_model, or export the model to ONNX.");
    }

    static GyreException objective(String name) {
        return unsupported("Its objective %s is not implemented. Train with another, or export the model to ONNX."
                .formatted(name));
    }
}
