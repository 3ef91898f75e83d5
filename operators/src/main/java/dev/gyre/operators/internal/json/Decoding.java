package dev.gyre.operators.internal.json;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.text.Excerpt;
import dev.gyre.operators.internal.text.FormatOptions;
import dev.gyre.operators.internal.text.ValueFormats;
import org.jspecify.annotations.Nullable;

/** What the decoders of one {@link JsonReader} share: the cursor, the options, and what went wrong in this text. */
final class Decoding {
    final JsonCursor json;
    final ValueFormats formats;
    final int maxBytes;
    final boolean allowNonNumericNumbers;
    final SliceBuilder scratch;

    private final @Nullable JsonCopier copier;
    private final Slice misfitText = new Slice();
    private int misfits;
    private int unknownFields;
    private String misfitPath = "";
    private DataType misfitType = DataType.VOID;
    private @Nullable String missedByCase;

    Decoding(FormatOptions options, Settings settings, boolean verbatim) {
        JsonSyntax syntax = JsonSyntax.of(options);
        json = new JsonCursor(syntax, settings);
        formats = ValueFormats.of(options, settings);
        maxBytes = settings.maxRowBytes();
        allowNonNumericNumbers = syntax.allowNonNumericNumbers();
        scratch = new SliceBuilder(maxBytes);
        copier = verbatim ? null : new JsonCopier();
    }

    JsonCursor start(Slice text) {
        misfits = 0;
        unknownFields = 0;
        missedByCase = null;
        return json.wrap(text);
    }

    /** The JSON of the value that the cursor has just begun. */
    Slice asText(JsonToken token) {
        if (copier != null) {
            return copier.copy(json, token, scratch.clear()).slice();
        }
        int mark = json.mark();
        json.skip(token);
        return json.since(mark);
    }

    /** Notes that the value which the cursor has just begun does not fit, and moves past it. */
    void misfit(JsonToken token, String path, DataType type) {
        int mark = json.mark();
        json.skip(token);
        if (misfits++ == 0) {
            misfitText.wrap(json.since(mark));
            misfitPath = path;
            misfitType = type;
        }
    }

    void unknownField() {
        unknownFields++;
    }

    /** How many values are not in the row: those that do not fit, and those without a column. */
    int losses() {
        return misfits + unknownFields;
    }

    int misfits() {
        return misfits;
    }

    String describeMisfit() {
        String value = Excerpt.of(misfitText);
        if (misfitPath.isEmpty()) {
            return "%s is not a JSON %s.".formatted(value, misfitType instanceof ArrayType ? "array" : "object");
        }
        return "The value %s does not fit the column %s, which is %s.".formatted(value, misfitPath, misfitType.sql());
    }

    void missedByCase(String path) {
        missedByCase = path;
    }

    @Nullable
    String missedByCase() {
        return missedByCase;
    }
}
