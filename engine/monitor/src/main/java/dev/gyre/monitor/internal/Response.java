package dev.gyre.monitor.internal;

/** What a request is answered with. All of it is text, in UTF-8. */
record Response(int status, String mediaType, String body) {
    static Response text(int status, String message) {
        return new Response(status, "text/plain", message + "\n");
    }
}
