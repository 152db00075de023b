/* One file's way through both compilers:
 *
 *     c++ -E ── rewriter ── c++ -S ──────────────────┬── assembly with the image added
 *                  └─────── device half, twice ──────┘
 *
 * The two run side by side, unless the device half must first hear which kernel templates the host instantiates. */
#include "driver/minicuc/host/compile.h"

#include "driver/minicuc/host/image.h"
#include "driver/minicuc/host/relocatable.h"
#include "driver/minicuc/host/scratch.h"
#include "driver/minicuc/preview.h"

typedef struct Job {
    const Toolchain *toolchain;
    Session *session;
    const Input *input;
    const char *output;
    bool is_quick; // see toolchain_preprocess
    Rewrite *rewrite;
    Image image;
    Text messages; // of the host compiler, held back until the device half has had its say
    Text assembly;
} Job;

static ExitCode finish_command(Job *job) {
    Text messages = {0};
    ExitCode code = scratch_finish(job->session, &messages);
    text_add(&job->messages, text_string(&messages));
    return code;
}

/* ---- Preprocessing ---- */

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Host compilers cannot read UTF-16. They get copies in the scratch folder, where `#include "name"` looks first. */
static ExitCode copy_as_utf8(Job *job, UserSource source) {
    Text copy = {.arena = job->session->arena};
    text_add(&copy, "#line 1 \"");
    for (const char *c = source.path; *c; c++)
        text_printf(&copy, "\\%03o", (unsigned char)*c);
    text_printf(&copy, "\"\n%s\n", source.text);
    return scratch_write(job->session, scratch_path(copy.arena, base_name(source.path)), &copy);
}

static ExitCode run_preprocessor(Job *job, const char *source, HostUnit **unit) {
    Arena *arena = job->session->arena;
    const char *path = scratch_path(arena, "preprocessed");
    Words command = toolchain_preprocess(job->toolchain, job->input, source, job->is_quick, path);
    Text text = {0};
    job->messages = (Text){.arena = arena};
    ExitCode code = scratch_start(job->session, &command);
    // The host's preprocessor has no limits, and would follow a runaway macro until memory ran out. Ours runs beside
    // it.
    if (code == EXIT_OK && job->is_quick)
        code = preview_check_limits(job->session, job->input);
    if (code == EXIT_OK)
        code = finish_command(job);
    if (code == EXIT_OK)
        code = scratch_read(job->session, path, &text);
    if (code == EXIT_OK)
        *unit = unit_read(arena, text.bytes, text.length, job->toolchain->headers);
    return code;
}

/* Adds the sources that the job has not seen yet, and says whether one of them is in UTF-16. */
static bool add_sources(Job *job, UserSources found) {
    UserSources *known = &job->image.sources;
    const char *scratch = scratch_path(job->session->arena, "");
    bool has_utf16 = false;
    for (size_t i = 0; i < found.count; i++) {
        bool is_new = strncmp(found.items[i].path, scratch, strlen(scratch)) != 0;
        for (size_t k = 0; is_new && k < known->count; k++)
            is_new = strcmp(known->items[k].path, found.items[i].path) != 0;
        if (is_new)
            VEC_PUSH(job->session->arena, known, found.items[i]);
        has_utf16 |= is_new && found.items[i].is_utf16;
    }
    return has_utf16;
}

static ExitCode preprocess(Job *job, HostUnit **unit) {
    Arena *arena = job->session->arena;
    UserSource main = sources_read_one(arena, job->input->path);
    job->image.sources = (UserSources){0};
    bool needs_copies = add_sources(job, (UserSources){.items = &main, .count = main.text != NULL});
    ExitCode code = EXIT_OK;
    do { // each round may come upon further headers
        for (size_t i = 0; needs_copies && code == EXIT_OK && i < job->image.sources.count; i++)
            code = copy_as_utf8(job, job->image.sources.items[i]);
        if (code == EXIT_OK)
            code = run_preprocessor(job, needs_copies ? scratch_path(arena, base_name(main.path)) : main.path, unit);
        needs_copies = code == EXIT_OK && add_sources(job, sources_read(*unit));
    } while (needs_copies);
    return code;
}

/* Thrust and CUB are written in C++17, and ask for that, since courses' Makefiles often name an older standard. */
static ExitCode preprocess_in_fit_standard(Job *job, HostUnit **unit) {
    ExitCode code = preprocess(job, unit);
    if (code != EXIT_OK || !map_get(&(*unit)->macros, "__MINICU_NEEDS_CXX17__"))
        return code;
    Toolchain *newer = arena_copy(job->session->arena, job->toolchain, sizeof *newer);
    newer->needs_cxx17 = true;
    job->toolchain = newer;
    return preprocess(job, unit);
}

/* ---- The host half ---- */

static void show_host_diagnostic(Job *job, const HostPlace *place, Diagnostic diagnostic) {
    Text out = {.arena = job->session->arena};
    bool color = excerpt_wants_color(stderr);
    const char *path = place->file->path;
    const char *text = sources_read_one(out.arena, path).text;
    const char *line = text ? excerpt_find_line(text, place->line) : NULL;
    excerpt_heading(&out, color, path, place->line, place->column, diagnostic.severity, diagnostic.message);
    if (line)
        excerpt_line(&out, color, line, place->line, 0, 0);
    fputs(text_string(&out), stderr);
    diagnostic.location = (Location){path, place->line, place->column};
    session_record(job->session, &diagnostic);
}

static ExitCode show_rewrite_errors(Job *job) {
    for (size_t i = 0; i < job->rewrite->errors.count; i++) {
        const HostError *error = &job->rewrite->errors.items[i];
        DiagnosticKind kind = error->is_unsupported ? DIAGNOSTIC_UNSUPPORTED : DIAGNOSTIC_ERROR;
        show_host_diagnostic(job, error->place,
                             (Diagnostic){.kind = kind, .severity = SEVERITY_ERROR, .message = error->message});
    }
    return job->rewrite->errors.count > 0 ? EXIT_PROGRAM : EXIT_OK;
}

static ExitCode show_rewrite_warnings(Job *job) {
    const Options *options = job->session->options;
    size_t count = options->no_warnings || options->warning_off[WARNING_COMMA] ? 0 : job->rewrite->comma_shapes.count;
    Diagnostic warning = {
        .kind = DIAGNOSTIC_WARNING,
        .severity = options->warnings_are_errors ? SEVERITY_ERROR : SEVERITY_WARNING,
        .message =
            "this is a comma expression, so the dim3 gets only its last value; write 'dim3(...)' or braces [-Wcomma]",
    };
    for (size_t i = 0; i < count; i++)
        show_host_diagnostic(job, job->rewrite->comma_shapes.items[i], warning);
    return count > 0 && options->warnings_are_errors ? EXIT_PROGRAM : EXIT_OK;
}

static ExitCode start_host_half(Job *job) {
    Arena *arena = job->session->arena;
    HostUnit *unit = NULL;
    ExitCode code = preprocess_in_fit_standard(job, &unit);
    if (code == EXIT_PROGRAM && job->messages.length > 0)
        toolchain_show(job->toolchain, &job->messages, true);
    if (code != EXIT_OK)
        return code;
    job->rewrite = rewrite_unit(unit, job->input->kind == INPUT_CUDA, job->image.relocatable_id != NULL);
    Text text = {.arena = arena};
    edit_print(unit, &text);
    const char *path = scratch_path(arena, "rewritten");
    Words command = toolchain_compile(job->toolchain, path, job->output);
    code = show_rewrite_errors(job);
    if (code == EXIT_OK)
        code = show_rewrite_warnings(job);
    if (code == EXIT_OK)
        code = scratch_write(job->session, path, &text);
    return code == EXIT_OK ? scratch_start(job->session, &command) : code;
}

/* A quick compile that fails may only have missed what it left out, so the full one has the last word. */
static ExitCode finish_host_half(Job *job) {
    ExitCode code = finish_command(job);
    if (code == EXIT_PROGRAM && job->is_quick) {
        job->is_quick = false;
        code = start_host_half(job);
        if (code != EXIT_OK) {
            job->messages = (Text){0}; // shown already
            return code;
        }
        code = finish_command(job);
    }
    if (code == EXIT_OK)
        code = scratch_read(job->session, job->output, &job->assembly);
    if (code == EXIT_OK)
        job->image.stubs = image_read_stubs(job->rewrite, text_string(&job->assembly));
    return code;
}

/* ---- The device half ---- */

/* Its debug mode and its old ABI give its classes other sizes. */
static bool uses_plain_libstdcxx(const HostUnit *unit) {
    const HostMacro *abi = map_get(&unit->macros, "_GLIBCXX_USE_CXX11_ABI");
    bool has_new_abi = abi && strcmp(abi->definition, "_GLIBCXX_USE_CXX11_ABI 1") == 0;
    return has_new_abi && !map_get(&unit->macros, "_GLIBCXX_DEBUG");
}

static HostFacts facts_of(const Job *job) {
    const HostUnit *unit = job->rewrite->unit;
    return (HostFacts){
        .system_macros = sources_system_macros(unit, &job->image.sources),
        .system_folders = sources_system_folders(unit),
        .has_unsigned_char = map_get(&unit->macros, "__CHAR_UNSIGNED__") != NULL,
        .knows_host_library = uses_plain_libstdcxx(unit),
        .relocatable_id = job->image.relocatable_id,
        .appended = image_instantiations(job->rewrite, &job->image.stubs),
    };
}

static ExitCode add_relocatable_code(Job *job) {
    const Image *image = &job->image;
    Relocatable code = {image->relocatable_id, job->input->path, job->session->options->codegen, image->versions};
    return relocatable_add_to_assembly(job->session, &code, &job->assembly);
}

static ExitCode compile_device_half(Job *job, DeviceUnit *device) {
    HostFacts facts = facts_of(job);
    ExitCode code = device_analyze(device, job->session, job->input, &facts);
    return code == EXIT_OK ? versions_generate(device, &job->image.versions) : code;
}

static ExitCode join_halves(Job *job, DeviceUnit *device) {
    if (job->rewrite->errors.count == 0)
        image_match(&device->compilation, device->program, job->rewrite, &job->image.stubs);
    if (show_rewrite_errors(job) != EXIT_OK || diag_error_count(&device->compilation) > 0)
        return EXIT_PROGRAM;
    image_add_to_assembly(&job->image, &job->assembly);
    ExitCode code = job->image.relocatable_id ? add_relocatable_code(job) : EXIT_OK;
    return code == EXIT_OK ? scratch_write(job->session, job->output, &job->assembly) : code;
}

static ExitCode show_host_messages(Job *job, ExitCode code) {
    if (job->messages.length == 0 || (code != EXIT_OK && code != EXIT_PROGRAM))
        return code;
    if (code == EXIT_PROGRAM)
        rewrite_blame_missing_feature(job->rewrite, text_string(&job->messages));
    if (show_rewrite_errors(job) == EXIT_OK)
        toolchain_show(job->toolchain, &job->messages, code != EXIT_OK);
    return code;
}

/* An error in device code is shown alone: the host compiler would often only repeat it, or stumble over it. */
static ExitCode finish_both_halves(Job *job) {
    bool host_goes_first = job->rewrite->has_kernel_templates;
    ExitCode host_code = host_goes_first ? finish_host_half(job) : EXIT_OK;
    DeviceUnit device;
    ExitCode code = compile_device_half(job, &device);
    if (code == EXIT_OK)
        code = show_host_messages(job, host_goes_first ? host_code : finish_host_half(job));
    if (code == EXIT_OK)
        code = join_halves(job, &device);
    scratch_stop();
    device_release(&device);
    return code;
}

static Job make_job(const Toolchain *toolchain, const Input *input, const char *output) {
    return (Job){
        .toolchain = toolchain,
        .session = toolchain->session,
        .input = input,
        .output = output,
        .is_quick = input->kind == INPUT_CUDA,
    };
}

ExitCode compile_for_facts(const Toolchain *toolchain, const Input *input, HostFacts *facts) {
    Job job = make_job(toolchain, input, scratch_path(toolchain->session->arena, "host.s"));
    ExitCode code = start_host_half(&job);
    if (code != EXIT_OK)
        return code;
    code = finish_host_half(&job);
    *facts = facts_of(&job);
    if (code == EXIT_OK)
        return show_rewrite_errors(&job);
    if (code != EXIT_PROGRAM)
        return code;
    DeviceUnit device; // whose errors come first, as in finish_both_halves
    code = device_analyze(&device, job.session, input, facts);
    device_release(&device);
    return code == EXIT_OK ? show_host_messages(&job, EXIT_PROGRAM) : code;
}

ExitCode compile_to_assembly(const Toolchain *toolchain, const Input *input, const char *output) {
    Job job = make_job(toolchain, input, output);
    if (job.session->options->is_relocatable)
        job.image.relocatable_id = relocatable_id(job.session->arena, job.session->options, input);
    ExitCode code = start_host_half(&job);
    if (code != EXIT_OK)
        return code;
    return input->kind == INPUT_CUDA ? finish_both_halves(&job) : show_host_messages(&job, finish_host_half(&job));
}
