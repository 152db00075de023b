/* PTX, with its -G build and its source text in a last comment. */
#include "driver/minicuc/fatbin.h"

#include "sema/program.h"
#include "support/fatbin_marks.h"
#include "support/json.h"

static const char NAMER[] = "__minicu_name_expression_";

const char *fatbin_spell_name_expressions(Arena *arena, const Words *expressions) {
    Text text = {.arena = arena};
    text_add(&text, "#line 1 \"<name expressions>\"\n");
    for (size_t i = 0; i < expressions->count; i++)
        text_printf(&text, "__device__ const void *%s%zu = (const void *)(%s);\n", NAMER, i, expressions->items[i]);
    return text_string(&text);
}

/* Reads what each of those variables points to, and leaves it unused and nameless, so that the optimiser drops it. */
static void take_lowered_names(const Program *program, Text *comments) {
    for (size_t i = 0; i < program->variables.count; i++) {
        Variable *namer = program->variables.items[i];
        if (!namer->name || strncmp(namer->name, NAMER, strlen(NAMER)) != 0)
            continue;
        if (namer->data && namer->data->relocations.count == 1) {
            Relocation named = namer->data->relocations.items[0];
            const char *link_name = named.function ? named.function->link_name : named.variable->link_name;
            text_printf(comments, LOWERED_NAME_MARK "%s %s\n", namer->name + strlen(NAMER), link_name);
        }
        namer->name = NULL;
        namer->data = NULL;
        namer->is_exported = false;
    }
}

static void add_sources(Text *out, const Sources *sources) {
    const char *separator = "";
    for (size_t i = 0; i < sources->files.count; i++) {
        const SourceFile *file = sources->files.items[i];
        if (!file->is_on_disk || file->is_library)
            continue;
        text_printf(out, "%s{\"file\":", separator);
        json_add_string(out, file->path);
        text_add(out, ",\"text\":");
        json_add_string(out, file->text);
        text_add(out, "}");
        separator = ",";
    }
}

ExitCode fatbin_generate(DeviceUnit *unit, Text *out) {
    CodegenOptions options = unit->session->options->codegen;
    Text checked = {.arena = out->arena}, names = {.arena = out->arena};
    if (unit->program)
        take_lowered_names(unit->program, &names);
    ExitCode code = device_generate(unit, &options, CODEGEN_PTX, out);
    options = codegen_for_checked_copy(options);
    if (code == EXIT_OK)
        code = device_generate(unit, &options, CODEGEN_PTX, &checked);
    if (code != EXIT_OK)
        return code;

    text_add(out, text_string(&names));
    text_add(out, FATBIN_MARK "{\"checked\":");
    json_add_string(out, text_string(&checked));
    text_add(out, ",\"sources\":[");
    add_sources(out, &unit->compilation.sources);
    text_add(out, "]}\n");
    text_add_char(out, '\0'); // programs read the file into memory, and hand that to the driver with no length
    return EXIT_OK;
}
