/* In the IR a signature is a string, attached to what it describes. Lines that belong to nothing are in one list.
 *
 *     define ptx_kernel void @fill(ptr addrspace(1) %0) !minicu.signature !1 { ... }
 *     !1 = !{!"{\22source_name\22:\22fill\22,\22params\22:[...]}"}
 *     !minicu.comments = !{!2}
 *     !2 = !{!"struct {\22id\22:0,...}"}
 */
#include "codegen/ptx/metadata.h"

#include "codegen/input/input.h"
#include "codegen/optimizer/twin.h"
#include "codegen/ptx/describe.h"
#include "support/json.h"

#include <stdlib.h>

enum { METADATA_VERSION = 1 };

static const char signature_kind[] = "minicu.signature";
static const char comment_list[] = "minicu.comments";

static LLVMMetadataRef node_of(Generator *g, const char *text) {
    LLVMMetadataRef string = build_metadata_string(g, text);
    return LLVMMDNodeInContext2(g->context, &string, 1);
}

/* NULL if `node` is not of that form. */
static const char *text_of(Generator *g, LLVMValueRef node) {
    if (!node || LLVMGetMDNodeNumOperands(node) != 1 || !LLVMGetOperand(node, 0))
        return NULL;
    unsigned length = 0;
    const char *text = LLVMGetMDString(LLVMGetOperand(node, 0), &length);
    return text ? arena_strndup(&g->c->arena, text, length) : NULL;
}

static unsigned kind_id(Generator *g, const char *kind) {
    return LLVMGetMDKindIDInContext(g->context, kind, (unsigned)strlen(kind));
}

void metadata_set_text(Generator *g, LLVMValueRef global, const char *kind, const char *text) {
    LLVMGlobalSetMetadata(global, kind_id(g, kind), node_of(g, text));
}

const char *metadata_text(Generator *g, LLVMValueRef global, const char *kind) {
    size_t count = 0;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    const char *text = NULL;
    for (unsigned i = 0; i < count; i++) {
        if (LLVMValueMetadataEntriesGetKind(entries, i) == kind_id(g, kind))
            text = text_of(g, LLVMMetadataAsValue(g->context, LLVMValueMetadataEntriesGetMetadata(entries, i)));
    }
    LLVMDisposeValueMetadataEntries(entries);
    return text;
}

static void set_signature(Generator *g, LLVMValueRef global, const char *json) {
    metadata_set_text(g, global, signature_kind, json);
}

/* NULL if it has none. */
static const char *signature_of(Generator *g, LLVMValueRef global) {
    return metadata_text(g, global, signature_kind);
}

static void add_comment(Generator *g, const char *line) {
    LLVMAddNamedMetadataOperand(g->module, comment_list, LLVMMetadataAsValue(g->context, node_of(g, line)));
}

static ValueVec comments_of(Generator *g, LLVMModuleRef module) {
    ValueVec nodes = {.count = LLVMGetNamedMetadataNumOperands(module, comment_list)};
    nodes.items = arena_alloc_array(&g->c->arena, nodes.count, sizeof(LLVMValueRef));
    LLVMGetNamedMetadataOperands(module, comment_list, nodes.items);
    return nodes;
}

/* ---- Into the IR ---- */

void metadata_attach(Generator *g) {
    const Program *program = g->program;
    Describer describer = {.g = g};
    for (size_t i = 0; i < program->functions.count; i++) {
        const Function *function = program->functions.items[i];
        if (function->is_kernel)
            set_signature(g, g->functions[i], describe_kernel(&describer, function));
    }
    for (size_t i = 0; i < program->variables.count; i++) {
        const Variable *variable = program->variables.items[i];
        if (variable->name && variable->linkage != LINKAGE_IMPORTED)
            set_signature(g, g->variables[i], describe_variable(&describer, variable));
    }
    for (size_t i = 0; i < g->kept_arrays.count; i++) { // inlining copies a slot with its metadata
        KeptArray array = g->kept_arrays.items[i];
        build_set_metadata(g, array.slot, signature_kind, node_of(g, describe_variable(&describer, array.variable)));
    }
    for (size_t id = 0; id < describer.records.count; id++)
        add_comment(g, arena_printf(&g->c->arena, "struct %s", describe_record(&describer, id)));
}

/* `{"a":1}` with a member put before its others. */
static const char *with_member(Generator *g, const char *key, const char *value, const char *object) {
    Text text = {.arena = &g->c->arena};
    text_printf(&text, "{\"%s\":", key);
    json_add_string(&text, value);
    const char *members = object + (object[0] == '{');
    text_printf(&text, "%s%s", members[0] == '}' ? "" : ",", members);
    return text_string(&text);
}

bool metadata_is_kept_array(Generator *g, LLVMValueRef instruction) {
    return LLVMIsAAllocaInst(instruction) && text_of(g, instruction_metadata(g, instruction, signature_kind));
}

void metadata_name_array(Generator *g, LLVMValueRef slot, const char *name) {
    const char *json = text_of(g, instruction_metadata(g, slot, signature_kind));
    add_comment(g, arena_printf(&g->c->arena, "variable %s", with_member(g, "name", name, json)));
}

/* ---- Linking ---- */

/* Within a string of JSON each quote has a backslash, so this text can only be the key. */
static const char *shift_ids(Generator *g, const char *json, unsigned shift) {
    static const char key[] = "\"id\":";
    Text text = {.arena = &g->c->arena};
    for (const char *found = strstr(json, key); found; found = strstr(json, key)) {
        const char *digits = found + strlen(key);
        char *end;
        unsigned id = (unsigned)strtoul(digits, &end, 10) + shift;
        text_printf(&text, "%.*s%u", (int)(digits - json), json, id);
        if (id >= g->struct_count)
            g->struct_count = id + 1;
        json = end;
    }
    text_add(&text, json);
    return text_string(&text);
}

static void shift_signature(Generator *g, LLVMValueRef global, unsigned shift) {
    const char *json = signature_of(g, global);
    if (json)
        set_signature(g, global, shift_ids(g, json, shift));
}

static void shift_kept_arrays(Generator *g, LLVMValueRef function, unsigned shift) {
    for (LLVMValueRef slot = first_instruction(function); slot; slot = next_instruction(slot)) {
        if (!metadata_is_kept_array(g, slot))
            continue;
        const char *json = text_of(g, instruction_metadata(g, slot, signature_kind));
        build_set_metadata(g, slot, signature_kind, node_of(g, shift_ids(g, json, shift)));
    }
}

void metadata_prepare_to_link(Generator *g, LLVMModuleRef module) {
    unsigned shift = g->struct_count;
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function)) {
        shift_signature(g, function, shift);
        shift_kept_arrays(g, function, shift);
    }
    for (LLVMValueRef variable = LLVMGetFirstGlobal(module); variable; variable = LLVMGetNextGlobal(variable))
        shift_signature(g, variable, shift);

    // The linker will add the old lines to the list too, and the C API can take nothing out of one. But they do no
    // harm there, as only the first line with each id is written.
    ValueVec nodes = comments_of(g, module);
    for (size_t i = 0; i < nodes.count; i++) {
        const char *line = text_of(g, nodes.items[i]);
        const char *shifted = line ? shift_ids(g, line, shift) : NULL;
        if (shifted && shift > 0)
            add_comment(g, shifted);
    }
}

/* ---- Into the PTX ---- */

/* IR may come from anywhere, and its text must not end the comment that it is put in. */
static void write_line(Generator *g, Text *out, const char *word, const char *rest) {
    for (const unsigned char *byte = (const unsigned char *)rest; *byte; byte++) {
        if (*byte < ' ' || *byte > '~') {
            input_error(g, NULL, "a signature must be one line of printable ASCII");
            return;
        }
    }
    text_printf(out, "// minicu %s%s\n", word, rest);
}

void metadata_write(Generator *g, Text *out) {
    const CodegenOptions *options = g->options;
    text_printf(out, "// minicu module {\"version\":%d,\"optimization\":%u,\"checks\":%s}\n", METADATA_VERSION,
                options->checks ? 0 : options->optimization, options->checks ? "true" : "false");

    for (LLVMValueRef kernel = first_definition(g); kernel; kernel = next_definition(kernel)) {
        const char *json = function_is_kernel(kernel) ? signature_of(g, kernel) : NULL;
        if (!json)
            continue;
        LLVMValueRef twin = twin_of(g, kernel);
        if (twin)
            json = with_member(g, "twin", value_name(twin), json);
        write_line(g, out, "kernel ", with_member(g, "name", value_name(kernel), json));
    }
    for (LLVMValueRef variable = LLVMGetFirstGlobal(g->module); variable; variable = LLVMGetNextGlobal(variable)) {
        const char *json = signature_of(g, variable);
        if (json)
            write_line(g, out, "variable ", with_member(g, "name", value_name(variable), json));
    }
    ValueVec nodes = comments_of(g, g->module);
    Map written = {0}; // by all that comes before the first comma, which is a struct's id or a variable's name
    for (size_t i = 0; i < nodes.count; i++) {
        const char *line = text_of(g, nodes.items[i]);
        if (!line || map_get_bytes(&written, line, strcspn(line, ",")))
            continue;
        map_put_bytes(&g->c->arena, &written, line, strcspn(line, ","), g);
        write_line(g, out, "", line);
    }
}

/* ---- For another back end ---- */

void metadata_copy_to_assembly(Generator *g) {
    Text comments = {.arena = &g->c->arena};
    metadata_write(g, &comments);
    LLVMAppendModuleInlineAsm(g->module, comments.bytes, comments.length);
}

void metadata_remove_from_assembly(Generator *g, LLVMModuleRef module) {
    static const char ours[] = "// minicu ";
    size_t size = 0;
    const char *assembly = LLVMGetModuleInlineAsm(module, &size);
    Text kept = {.arena = &g->c->arena};
    const char *line = arena_strndup(&g->c->arena, assembly, size);
    while (*line) {
        size_t length = strcspn(line, "\n");
        if (strncmp(line, ours, strlen(ours)) != 0)
            text_printf(&kept, "%.*s\n", (int)length, line);
        line += length + (line[length] == '\n');
    }
    LLVMSetModuleInlineAsm2(module, text_string(&kept), kept.length);
}
