/* IR skips the front end, but for the few lines with which the back end asks for a math function. */
#include "driver/minicuc/ir.h"

#include "parser/parser.h"
#include "sema/sema.h"
#include "support/file.h"

#include <errno.h>

const Program *ir_compile_quietly(Compilation *c, const char *source) {
    Diagnostics users = c->diagnostics;
    c->diagnostics = (Diagnostics){.is_silent = true, .no_warnings = true};

    uint32_t file = source_add(c, "<math library>", source, strlen(source));
    PreprocessOptions options = {.arch = c->arch};
    const AstUnit *tree = parser_parse(c, preprocess_file(c, file, &options), false);
    const Program *program = tree ? sema_check(c, tree) : NULL;

    c->diagnostics = users;
    return program;
}

ExitCode ir_generate(DeviceUnit *unit, CodegenOutput *output) {
    Compilation *c = &unit->compilation;
    const Options *options = unit->session->options;
    IrFile file = {.path = unit->input->path};
    file.bytes = file_read(&c->arena, file.path, MAX_SOURCE_SIZE, &file.size);
    if (!file.bytes)
        return device_refuse_input(unit, errno);

    CodegenInput input = {
        .files = &file,
        .file_count = 1,
        .compile = ir_compile_quietly,
        .overrides_architecture = options->architecture_given,
    };
    const char *failure = codegen_generate_from_ir(c, &input, &options->codegen, output, &unit->session->watch);
    return device_judge(unit, failure);
}
