/* The files that the command line names: what each input is, and where the outputs go. */
#include "driver/minicuc/options/reader.h"

#include "support/file.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static bool has_any_extension(const char *path, const char *const *extensions) {
    for (; *extensions; extensions++)
        if (file_has_extension(path, *extensions))
            return true;
    return false;
}

static bool check_readable(Reader *r, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return reader_refuse(r, "cannot read '%s': %s", path, strerror(errno));
    if (S_ISDIR(status.st_mode))
        return reader_refuse(r, "cannot read '%s': %s", path, strerror(EISDIR));
    return true;
}

static bool add_input(Reader *r, const char *path, bool wants_device_code) {
    static const char *const host[] = {".c", ".cc", ".cpp", ".cxx", ".c++", NULL};
    static const char *const linked[] = {".o", ".obj", ".a", ".so", ".dylib", NULL};
    if (!check_readable(r, path))
        return false;
    if (file_has_extension(path, ".ptx"))
        return reader_refuse(r, "'%s' is PTX already; minicurun runs it", path);

    Input input = {.path = path, .kind = INPUT_KERNELS};
    if (has_any_extension(path, linked) || strstr(path, ".so."))
        input.kind = INPUT_LINKED;
    else if (file_has_extension(path, ".ll") || file_has_extension(path, ".bc"))
        input.kind = INPUT_IR;
    else if (file_has_extension(path, ".cu") || r->all_are_cuda)
        input.kind = INPUT_CUDA;
    else if (has_any_extension(path, host))
        input.kind = INPUT_HOST;
    else if (file_has_extension(path, ".cuh") && wants_device_code)
        input.kind = INPUT_CUDA;
    else if (!file_has_extension(path, ".mcu") && !wants_device_code)
        return reader_refuse(r, "cannot tell what '%s' is from its name; expected a .mcu, .cu, .cpp or .o file", path);
    VEC_PUSH(r->arena, &r->options->inputs, input);
    return true;
}

/* With no flag that says otherwise, .mcu files give PTX and .cu files a program. */
static bool choose_goal(Reader *r) {
    Options *options = r->options;
    bool names_ptx = options->output && file_has_extension(options->output, ".ptx");
    if (names_ptx && (!r->goal_flag || options->goal == GOAL_OBJECT))
        options->goal = GOAL_PTX;
    for (size_t i = 0; i < r->paths.count; i++)
        if (!add_input(r, r->paths.items[i], !goal_needs_host(options->goal)))
            return false;

    const Input *kernels = NULL, *other = NULL, *without_device_code = NULL;
    for (const Input *input = options->inputs.items; input < options->inputs.items + options->inputs.count; input++) {
        if (input->kind == INPUT_KERNELS || input->kind == INPUT_IR)
            kernels = input;
        else
            other = input;
        if (input->kind == INPUT_HOST || input->kind == INPUT_LINKED)
            without_device_code = input;
    }
    if (options->goal == GOAL_DEPENDENCIES)
        return true;
    if (goal_needs_host(options->goal) && kernels && other)
        return reader_refuse(r, "'%s' gives PTX, and cannot be part of a program with '%s'", kernels->path,
                             other->path);
    if (goal_needs_host(options->goal) && kernels)
        options->goal = GOAL_PTX;
    if (!goal_needs_host(options->goal) && without_device_code)
        return reader_refuse(r, "'%s' has no device code; if it is CUDA source, add '-x cu'",
                             without_device_code->path);
    return true;
}

static bool check_ir_inputs(Reader *r) {
    const Options *options = r->options;
    for (size_t i = 0; i < options->inputs.count; i++) {
        const Input *input = &options->inputs.items[i];
        bool suits_goal = goal_can_start_from_ir(options->goal);
        if (input->kind == INPUT_IR && (!suits_goal || options->level))
            return reader_refuse(r, "'%s' is LLVM IR, and '%s' needs source", input->path,
                                 suits_goal ? "--level" : r->goal_flag);
    }
    return true;
}

/* ---- Outputs ---- */

static bool is_plain_file(const char *path) {
    struct stat status;
    return path && !equal(path, "-") && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static bool spares_inputs(Reader *r, const char *output) {
    for (size_t i = 0; is_plain_file(output) && i < r->paths.count; i++)
        if (file_same(r->paths.items[i], output))
            return reader_refuse(r, "the output '%s' would overwrite an input file", output);
    return true;
}

/* `minicuc -o b.cu a.cu` is a slip for `-o b b.cu a.cu`, which would cost the user their file. */
static bool spares_sources(Reader *r, const char *output) {
    static const char *const sources[] = {".cu",  ".mcu", ".cuh", ".c",   ".cc", ".cpp",
                                          ".cxx", ".c++", ".h",   ".hpp", NULL};
    if (!is_plain_file(output) || !has_any_extension(output, sources))
        return true;
    return reader_refuse(r, "the output '%s' would overwrite a source file; remove it first if that is meant", output);
}

static bool check_outputs(Reader *r) {
    const Options *options = r->options;
    const char *outputs[] = {options->output, options->dependency_file, options->diagnostics_json};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        bool is_source_itself = i == 0 && options->goal == GOAL_PREPROCESSED;
        if (!spares_inputs(r, outputs[i]) || (!is_source_itself && !spares_sources(r, outputs[i])))
            return false;
    }
    bool makes_one_each = options->goal <= GOAL_OBJECT && options->goal != GOAL_NOTHING;
    if (makes_one_each && options->inputs.count > 1 && options->output && !equal(options->output, "-"))
        return reader_refuse(r, "-o names one file, but each of the %zu inputs gives its own", options->inputs.count);
    return true;
}

bool files_settle(Reader *r) {
    if (r->paths.count == 0)
        return reader_refuse(r, "no input file; see 'minicuc --help'");
    if (!choose_goal(r) || !check_ir_inputs(r) || !check_outputs(r))
        return false;
    if (r->prints && !r->options->output)
        r->options->output = "-";
    return true;
}

const char *options_output_for(Arena *arena, const Options *options, const Input *input, const char *extension) {
    if (options->output)
        return options->output;
    const char *slash = strrchr(input->path, '/');
    const char *name = slash ? slash + 1 : input->path;
    const char *dot = strrchr(name, '.');
    size_t stem_length = dot ? (size_t)(dot - name) : strlen(name);
    const char *file = arena_printf(arena, "%.*s%s", (int)stem_length, name, extension);
    return options->output_folder ? arena_printf(arena, "%s/%s", options->output_folder, file) : file;
}
