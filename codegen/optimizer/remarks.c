/* Each instruction carries a DILocation, which lowering gave it and which every pass tries to keep. */
#include "codegen/optimizer/remarks.h"

#include <inttypes.h>
#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <stdlib.h>

/* ---- Places ---- */

static const char *name_of_file(Generator *g, LLVMMetadataRef file) {
    unsigned length = 0;
    const char *name = LLVMDIFileGetFilename(file, &length);
    return map_intern(&g->c->arena, &g->c->names, name ? name : "", length);
}

/* The IR has each path in a form that PTX can hold, and `g->files` leads back to the one that the user wrote. */
static const char *path_as_written(Generator *g, const char *name) {
    for (size_t i = 0; i < g->files.capacity; i++) {
        const MapEntry *entry = &g->files.entries[i];
        if (entry->key && strcmp(name_of_file(g, entry->value), name) == 0)
            return entry->key;
    }
    return name;
}

static Location location_in_scope(Generator *g, LLVMMetadataRef scope, unsigned line, unsigned column) {
    LLVMMetadataRef file = LLVMDIScopeGetFile(scope);
    if (!file || line == 0)
        return (Location){0};
    return (Location){path_as_written(g, name_of_file(g, file)), line, column};
}

Location location_of_metadata(Generator *g, LLVMMetadataRef location) {
    if (!location)
        return (Location){0};
    LLVMMetadataRef scope = LLVMDILocationGetScope(location);
    return location_in_scope(g, scope, LLVMDILocationGetLine(location), LLVMDILocationGetColumn(location));
}

Location location_of(Generator *g, LLVMValueRef value) {
    if (LLVMIsAInstruction(value))
        return location_of_metadata(g, LLVMInstructionGetDebugLoc(value));
    LLVMMetadataRef subprogram = LLVMIsAFunction(value) ? LLVMGetSubprogram(value) : NULL;
    if (!subprogram)
        return (Location){0};
    return location_in_scope(g, subprogram, LLVMDISubprogramGetLine(subprogram), 1);
}

Span span_of_instruction(Generator *g, LLVMValueRef instruction) {
    return source_find(g->c, location_of(g, instruction));
}

/* ---- Remarks ---- */

const char *name_for_people(Generator *g, LLVMValueRef value) {
    const char *name = value_name(value);
    return arena_strndup(&g->c->arena, name, strcspn(name, "$."));
}

static void add_remark(Generator *g, Location location, const char *message) {
    if (g->options->remarks && location.path)
        VEC_PUSH(&g->c->arena, &g->remarks, (Remark){location, message, g->pass, g->remarks.count});
}

void remark(Generator *g, LLVMValueRef value, const char *format, ...) {
    if (!g->options->remarks)
        return;
    va_list args;
    va_start(args, format);
    const char *message = arena_vprintf(&g->c->arena, format, args);
    va_end(args);
    add_remark(g, location_of(g, value), message);
}

/* LLVM speaks of its own instructions. These are the remarks that mean something in the source, in the source's words.
 * A row with no wording keeps LLVM's. */
typedef struct Wording {
    const char *start, *ours;
} Wording;

static const Wording wordings[] = {
    {"completely unrolled", NULL},
    {"unrolled loop", NULL},
    {"peeled loop", NULL},
    {"Loop deleted", "a loop is removed, as nothing needs its turns"},
    {"hoisting load", "a load is moved out of its loop"},
    {"hoisting ", "arithmetic is moved out of its loop"},
    {"Moving accesses to memory location out of the loop", "a value stays in a register until its loop ends"},
    {"failed to move load with loop-invariant address because the loop may invalidate",
     "a load is not moved out of its loop, which may write the same memory; __restrict__ can rule that out"},
    {"failed to hoist load with loop-invariant address because load is conditionally",
     "a load is not moved out of its loop, as not every turn makes it"},
};

static const char *reword(Generator *g, const char *message) {
    for (size_t i = 0; i < COUNT_OF(wordings); i++) {
        const Wording *wording = &wordings[i];
        if (strncmp(message, wording->start, strlen(wording->start)) == 0)
            return wording->ours ? wording->ours : arena_strdup(&g->c->arena, message);
    }
    return NULL;
}

void remarks_add_llvms(Generator *g, const char *description) {
    for (const char *colon = strchr(description, ':'); colon; colon = strchr(colon + 1, ':')) {
        char *end;
        Location location = {.line = (uint32_t)strtoul(colon + 1, &end, 10)};
        if (location.line == 0 || *end != ':')
            continue; // it is a part of the file's name
        location.column = (uint32_t)strtoul(end + 1, &end, 10);
        location.path = path_as_written(g, arena_strndup(&g->c->arena, description, (size_t)(colon - description)));

        const char *message = reword(g, end + strspn(end, ": "));
        if (message)
            add_remark(g, location, message);
        return;
    }
}

/* The instruction that keeps `address` in memory, as a rule: one that indexes it by a variable, or passes it on. */
static LLVMValueRef find_escape(LLVMValueRef address) {
    for (LLVMUseRef use = LLVMGetFirstUse(address); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsACallInst(user) && !LLVMIsAIntrinsicInst(user))
            return user;
        if (!LLVMIsAGetElementPtrInst(user) && !LLVMIsAAddrSpaceCastInst(user))
            continue;
        LLVMValueRef last = LLVMGetOperand(user, (unsigned)LLVMGetNumOperands(user) - 1);
        bool has_variable_index = LLVMIsAGetElementPtrInst(user) && !LLVMIsConstant(last);
        LLVMValueRef escape = has_variable_index ? user : find_escape(user);
        if (escape)
            return escape;
    }
    return NULL;
}

/* What stays in a stack slot after the passes is in local memory, which is as slow as global memory. */
static void remark_on_local_memory(Generator *g, LLVMValueRef function) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(g->module);
    for (LLVMValueRef slot = first_instruction(function); slot; slot = next_instruction(slot)) {
        if (!LLVMIsAAllocaInst(slot) || !*name_for_people(g, slot))
            continue;
        LLVMValueRef escape = find_escape(slot);
        LLVMValueRef place = escape && location_of(g, escape).path ? escape : function;
        uint64_t size = LLVMABISizeOfType(layout, LLVMGetAllocatedType(slot));
        remark(g, place, "'%s' is not kept in registers: its %" PRIu64 " bytes are in local memory",
               name_for_people(g, slot), size);
    }
}

static int compare_numbers(size_t a, size_t b) {
    return (a > b) - (a < b);
}

static int compare_remarks(const void *first, const void *second) {
    const Remark *a = first;
    const Remark *b = second;
    int order = strcmp(a->location.path, b->location.path);
    if (order == 0)
        order = compare_numbers(a->location.line, b->location.line);
    if (order == 0)
        order = compare_numbers(a->number, b->number);
    return order;
}

void remarks_print(Generator *g) {
    if (!g->options->remarks)
        return;
    g->pass = "promote";
    for (LLVMValueRef function = first_definition(g); function; function = next_definition(function))
        remark_on_local_memory(g, function);
    if (g->remarks.count > 0)
        qsort(g->remarks.items, g->remarks.count, sizeof(Remark), compare_remarks);

    // Inlining and unrolling make many copies of one line, and a remark on each would say nothing more.
    Map printed = {0};
    for (size_t i = 0; i < g->remarks.count; i++) {
        const Remark *r = &g->remarks.items[i];
        char *key = arena_printf(&g->c->arena, "%s:%u: %s", r->location.path, r->location.line, r->message);
        if (map_get(&printed, key))
            continue;
        map_put(&g->c->arena, &printed, key, key);
        fprintf(stderr, "%s:%u:%u: remark: %s [%s]\n", r->location.path, r->location.line, r->location.column,
                r->message, r->pass);
    }
}
