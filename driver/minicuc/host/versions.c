/* Compiles the device half as asked and with -G, and again for a newer GPU if that sees other tokens. */
#include "driver/minicuc/host/versions.h"

/* The CPU device's. What is meant only for later GPUs needs what minicu lacks. */
enum { NEWEST_ARCHITECTURE = 90 };

/* Relocatable code stops at bitcode, and the device link does the rest. */
static ExitCode generate(DeviceUnit *device, const CodegenOptions *options, Text *out) {
    *out = (Text){.arena = device->session->arena};
    return device_generate(device, options, device->host.relocatable_id ? CODEGEN_BITCODE : CODEGEN_PTX, out);
}

static ExitCode generate_version(DeviceUnit *device, Version *version) {
    CodegenOptions options = device->session->options->codegen;
    ExitCode code = generate(device, &options, &version->code);
    version->checked_code = version->code;
    if (code != EXIT_OK || options.checks)
        return code;
    options = codegen_for_checked_copy(options);
    return generate(device, &options, &version->checked_code);
}

/* ---- A newer version ---- */

/* One that says nothing, since the oldest version has had its say on all that they share. */
static Session silent_session(const Session *session, unsigned architecture) {
    Options *options = arena_copy(session->arena, session->options, sizeof *options);
    options->codegen.architecture = architecture;
    options->codegen.remarks = false;
    options->codegen.print_after = NULL;
    options->no_warnings = true;
    return (Session){.arena = session->arena, .options = options, .watch = session->watch, .is_silent = true};
}

static bool are_same_tokens(const TokenVec *a, const TokenVec *b) {
    if (a->count != b->count)
        return false;
    for (size_t i = 0; i < a->count; i++)
        if (a->items[i].kind != b->items[i].kind || strcmp(a->items[i].text, b->items[i].text) != 0)
            return false;
    return true;
}

static void preprocess_for(DeviceUnit *unit, Session *session, const DeviceUnit *oldest) {
    device_begin(unit, session, oldest->input);
    unit->host = oldest->host;
    device_preprocess(unit);
}

static bool reads_the_same(const DeviceUnit *oldest, unsigned first, unsigned second) {
    Session sessions[] = {silent_session(oldest->session, first), silent_session(oldest->session, second)};
    DeviceUnit units[2];
    preprocess_for(&units[0], &sessions[0], oldest);
    preprocess_for(&units[1], &sessions[1], oldest);
    bool is_same = units[0].preprocessed && units[1].preprocessed &&
                   are_same_tokens(&units[0].preprocessed->tokens, &units[1].preprocessed->tokens);
    device_release(&units[0]);
    device_release(&units[1]);
    return is_same;
}

static void warn_of_failure(Session *session, const DeviceUnit *failed) {
    const Diagnostics *diagnostics = &failed->compilation.diagnostics;
    if (session->options->no_warnings || diagnostics->list.count == 0)
        return;
    Diagnostic warning = diagnostics->list.items[0];
    warning.kind = DIAGNOSTIC_WARNING;
    warning.severity = SEVERITY_WARNING;
    warning.message = arena_printf(session->arena, "sm_%u gets the code for an older GPU, as its own fails here: %s",
                                   failed->compilation.arch, warning.message);
    Text out = {.arena = session->arena};
    Location at = warning.location;
    excerpt_heading(&out, excerpt_wants_color(stderr), at.path, at.line, at.column, warning.severity, warning.message);
    fputs(text_string(&out), stderr);
    session_record(session, &warning);
}

static ExitCode generate_newer(const DeviceUnit *oldest, unsigned architecture, Version *version) {
    Session session = silent_session(oldest->session, architecture);
    DeviceUnit unit;
    ExitCode code = device_analyze(&unit, &session, oldest->input, &oldest->host);
    if (code == EXIT_OK)
        code = generate_version(&unit, version);
    if (code == EXIT_PROGRAM)
        warn_of_failure(oldest->session, &unit);
    device_release(&unit);
    return code;
}

ExitCode versions_generate(DeviceUnit *device, Versions *versions) {
    *versions = (Versions){0};
    ExitCode code = generate_version(device, &versions->oldest);
    const unsigned *named = device->session->options->architectures.items;
    size_t last = device->session->options->architectures.count - 1;
    while (last > 0 && named[last] > NEWEST_ARCHITECTURE)
        last--;
    if (code != EXIT_OK || last == 0 || reads_the_same(device, named[0], named[last]))
        return code;

    // Of the architectures that read what the newest does, the oldest serves them all.
    for (size_t i = last; i > 0; i--) {
        if (reads_the_same(device, named[i - 1], named[i]))
            continue;
        code = generate_newer(device, named[i], &versions->newer);
        if (code == EXIT_OK)
            versions->newer_from = named[i];
        if (code != EXIT_PROGRAM)
            return code;
    }
    return EXIT_OK;
}
