package dev.gyre.models.internal;

import dev.gyre.models.internal.format.Model;

/** One version of a model, and what {@code model_version} calls it. */
record LoadedModel(Model model, String version) {}
