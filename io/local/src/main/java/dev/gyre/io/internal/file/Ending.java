package dev.gyre.io.internal.file;

/** What the end of a file says about whether its writer has finished. */
public enum Ending {
    /** The last record is whole. */
    WHOLE,
    /** The last record may be whole, as a line is that lacks only its line break. Only time can tell. */
    OPEN,
    /** The file stops inside a record. */
    TORN
}
