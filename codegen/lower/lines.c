/* Line information, as the least debug information that LLVM accepts. */
#include "codegen/lower/lines.h"

#include <llvm-c/DebugInfo.h>

/* LLVM's DebugDirectivesOnly, which its C API does not list. The listed kinds add ", debug" to the PTX's `.target`,
 * and that turns the driver's optimiser off. */
enum { EMIT_DIRECTIVES_ONLY = 3 };

/* The driver takes only ASCII, and no quote even if it is escaped. */
static const char *escape_path(Generator *g, const char *path) {
    Text text = {.arena = &g->c->arena};
    for (const unsigned char *byte = (const unsigned char *)path; *byte; byte++) {
        if (*byte < ' ' || *byte > '~' || strchr("\"\\%", *byte))
            text_printf(&text, "%%%02X", *byte);
        else
            text_add_char(&text, (char)*byte);
    }
    return text_string(&text);
}

static LLVMMetadataRef file_named(Generator *g, const char *path) {
    LLVMMetadataRef file = map_get(&g->files, path);
    if (!file) {
        const char *name = escape_path(g, path);
        file = LLVMDIBuilderCreateFile(g->lines, name, strlen(name), "", 0);
        map_put(&g->c->arena, &g->files, path, file);
    }
    return file;
}

static void begin_unit(Generator *g, LLVMMetadataRef file) {
    static const char producer[] = "minicuc";
    LLVMDIBuilderCreateCompileUnit(g->lines, LLVMDWARFSourceLanguageC_plus_plus, file, producer, strlen(producer), true,
                                   "", 0, 0, "", 0, (LLVMDWARFEmissionKind)EMIT_DIRECTIVES_ONLY, 0, false, false, "", 0,
                                   "", 0);
    static const char key[] = "Debug Info Version";
    LLVMMetadataRef version = LLVMValueAsMetadata(LLVMConstInt(g->i32, LLVMDebugMetadataVersion(), false));
    LLVMAddModuleFlag(g->module, LLVMModuleFlagBehaviorWarning, key, strlen(key), version);
}

void lines_begin(Generator *g) {
    g->lines = LLVMCreateDIBuilder(g->module);
}

void lines_end(Generator *g) {
    LLVMDIBuilderFinalize(g->lines);
    LLVMDisposeDIBuilder(g->lines);
    g->lines = NULL;
    LLVMSetCurrentDebugLocation2(g->builder, NULL);
}

void lines_begin_function(Generator *g) {
    LLVMSetCurrentDebugLocation2(g->builder, NULL);
    const Function *function = g->frame.function;
    if (function->is_library || !g->lines)
        return;
    Location start = source_locate(g->c, function->span);
    if (!start.path)
        return;

    bool is_first = g->files.count == 0;
    LLVMMetadataRef file = file_named(g, start.path);
    if (is_first)
        begin_unit(g, file);
    LLVMMetadataRef type = LLVMDIBuilderCreateSubroutineType(g->lines, file, NULL, 0, LLVMDIFlagZero);
    g->frame.file = file;
    g->frame.scope =
        LLVMDIBuilderCreateFunction(g->lines, file, function->link_name, strlen(function->link_name), "", 0, file,
                                    start.line, type, !function->is_kernel, true, start.line, LLVMDIFlagZero, true);
    LLVMSetSubprogram(g->frame.value, g->frame.scope);
    LLVMSetCurrentDebugLocation2(
        g->builder, LLVMDIBuilderCreateDebugLocation(g->context, start.line, start.column, g->frame.scope, NULL));
}

void lines_at(Generator *g, Span span) {
    if (!g->frame.scope || span.file == 0)
        return;
    Location at = source_locate(g->c, span);
    bool is_borrowed = source_is_library(g->c, span) && !source_is_library(g->c, g->frame.function->span);
    if (!at.path || is_borrowed) // such as a default argument
        return;

    // An #include or a #line may stand within a function.
    LLVMMetadataRef scope = g->frame.scope;
    LLVMMetadataRef file = file_named(g, at.path);
    if (file != g->frame.file)
        scope = LLVMDIBuilderCreateLexicalBlockFile(g->lines, scope, file, 0);
    LLVMSetCurrentDebugLocation2(g->builder,
                                 LLVMDIBuilderCreateDebugLocation(g->context, at.line, at.column, scope, NULL));
}
