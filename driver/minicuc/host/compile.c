/* One file's way through both compilers:
 *
 *     c++ -E ── rewriter ── c++ -S ──────────────────┬── assembly with the image added
 *                  └─────── device half, twice ──────┘
 *
 * The two run side by side, unless the device half must first hear which kernel templates the host instantiates. */
#include "driver/minicuc/host/compile.h"

#include "driver/minicuc/host/image.h"
#include "driver/minicuc/host/scratch.h"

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
        code = device_check_limits(job->session, job->input);
    if (code == EXIT_OK)
        code = finish_command(job);
    if (code == EXIT_OK)
        code = scratch_read(job->session, path, &text);
    if (code == EXIT_OK)
        *unit = scan_unit(arena, text.bytes, text.length, job->toolchain->headers);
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

/* ---- The host half ---- */

static ExitCode show_rewrite_errors(Job *job) {
    Text out = {.arena = job->session->arena};
    bool color = excerpt_wants_color(stderr);
    for (size_t i = 0; i < job->rewrite->errors.count; i++) {
        const HostError *error = &job->rewrite->errors.items[i];
        const char *path = error->place->file->path;
        const char *text = sources_read_one(out.arena, path).text;
        const char *line = text ? excerpt_find_line(text, error->place->line) : NULL;
        excerpt_heading(&out, color, path, error->place->line, error->place->column, SEVERITY_ERROR, error->message);
        if (line)
            excerpt_line(&out, color, line, error->place->line, 0, 0);
        session_record_error(job->session, error->is_unsupported ? DIAGNOSTIC_UNSUPPORTED : DIAGNOSTIC_ERROR,
                             (Location){path, error->place->line, error->place->column}, error->message);
    }
    fputs(text_string(&out), stderr);
    return job->rewrite->errors.count > 0 ? EXIT_PROGRAM : EXIT_OK;
}

static ExitCode start_host_half(Job *job) {
    Arena *arena = job->session->arena;
    HostUnit *unit = NULL;
    ExitCode code = preprocess(job, &unit);
    if (code == EXIT_PROGRAM && job->messages.length > 0)
        toolchain_show(job->toolchain, &job->messages, true);
    if (code != EXIT_OK)
        return code;
    job->rewrite = rewrite_unit(unit, job->input->kind == INPUT_CUDA);
    Text text = {.arena = arena};
    tokens_print(unit, &text);
    const char *path = scratch_path(arena, "rewritten");
    Words command = toolchain_compile(job->toolchain, path, job->output);
    code = show_rewrite_errors(job);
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

static HostFacts facts_of(const Job *job) {
    const HostUnit *unit = job->rewrite->unit;
    return (HostFacts){
        .system_macros = sources_system_macros(unit, &job->image.sources),
        .system_folders = sources_system_folders(unit),
        .appended = image_instantiations(unit->arena, &job->image.stubs),
    };
}

static ExitCode compile_device_half(Job *job, DeviceUnit *device) {
    HostFacts facts = facts_of(job);
    CodegenOptions options = job->session->options->codegen;
    ExitCode code = device_analyze(device, job->session, job->input, &facts);
    if (code == EXIT_OK)
        code = device_generate(device, &options, &job->image.ptx);
    if (options.checks) {
        job->image.checked_ptx = job->image.ptx;
        return code;
    }
    options.checks = true;
    return code == EXIT_OK ? device_generate(device, &options, &job->image.checked_ptx) : code;
}

static ExitCode join_halves(Job *job, DeviceUnit *device) {
    image_match(&device->compilation, device->program, job->rewrite, &job->image.stubs);
    if (show_rewrite_errors(job) != EXIT_OK || diag_error_count(&device->compilation) > 0)
        return EXIT_PROGRAM;
    image_add_to_assembly(&job->image, &job->assembly);
    return scratch_write(job->session, job->output, &job->assembly);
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
    Arena *arena = toolchain->session->arena;
    return (Job){
        .toolchain = toolchain,
        .session = toolchain->session,
        .input = input,
        .output = output,
        .is_quick = input->kind == INPUT_CUDA,
        .image = {.ptx = {.arena = arena}, .checked_ptx = {.arena = arena}},
    };
}

ExitCode compile_for_facts(const Toolchain *toolchain, const Input *input, HostFacts *facts) {
    Job job = make_job(toolchain, input, scratch_path(toolchain->session->arena, "host.s"));
    ExitCode code = start_host_half(&job);
    if (code != EXIT_OK)
        return code;
    code = finish_host_half(&job);
    *facts = facts_of(&job);
    if (code != EXIT_PROGRAM)
        return code;
    DeviceUnit device; // whose errors come first, as in finish_both_halves
    code = device_analyze(&device, job.session, input, facts);
    device_release(&device);
    return code == EXIT_OK ? show_host_messages(&job, EXIT_PROGRAM) : code;
}

ExitCode compile_to_assembly(const Toolchain *toolchain, const Input *input, const char *output) {
    Job job = make_job(toolchain, input, output);
    ExitCode code = start_host_half(&job);
    if (code != EXIT_OK)
        return code;
    return input->kind == INPUT_CUDA ? finish_both_halves(&job) : show_host_messages(&job, finish_host_half(&job));
}
