package dev.gyre.operators.internal.json;

import dev.gyre.operators.internal.text.FormatOptions;
import java.util.List;

/** What is accepted beyond the JSON standard. Each part is one of Spark's options. */
public record JsonSyntax(
        boolean allowSingleQuotes,
        boolean allowNonNumericNumbers,
        boolean allowComments,
        boolean allowUnquotedFieldNames,
        boolean allowNumericLeadingZeros,
        boolean allowBackslashEscapingAnyCharacter,
        boolean allowUnquotedControlChars) {
    public static final List<String> KEYS = List.of(
            "allowSingleQuotes",
            "allowNonNumericNumbers",
            "allowComments",
            "allowUnquotedFieldNames",
            "allowNumericLeadingZeros",
            "allowBackslashEscapingAnyCharacter",
            "allowUnquotedControlChars");

    public static final JsonSyntax DEFAULT = of(FormatOptions.NONE);

    /** What {@code get_json_object} and its kin accept. */
    static final JsonSyntax OF_PATH_FUNCTIONS = new JsonSyntax(true, false, false, false, false, false, true);

    public static JsonSyntax of(FormatOptions options) {
        return new JsonSyntax(
                options.flag("allowSingleQuotes", true),
                options.flag("allowNonNumericNumbers", true),
                options.flag("allowComments", false),
                options.flag("allowUnquotedFieldNames", false),
                options.flag("allowNumericLeadingZeros", false),
                options.flag("allowBackslashEscapingAnyCharacter", false),
                options.flag("allowUnquotedControlChars", false));
    }
}
