/* The pass manager: which passes run, in what order, and what is done between two of them.
 *
 * A pass reads the IR and leaves IR that means the same. Each does one small thing, and they pay by feeding one
 * another: inlining shows constants, constants fix a loop's count, unrolling fixes subscripts, and an array with fixed
 * subscripts can live in registers. So the order matters, and it is that of the table in pass.h. */
#include "codegen/optimizer/passes.h"

#include "codegen/listing.h"
#include "codegen/optimizer/pass.h"
#include "codegen/ptx/target.h"

#include <stdio.h>

typedef struct Pass {
    const char *name;
    PassFunction *function; // NULL for one of LLVM's, which is run by its name
    Schedule schedule;
    const char *sentence;
} Pass;

typedef VEC(Pass) PassVec;
typedef VEC(const char *) NameVec;

#define X(name, function, schedule, sentence) {name, function, schedule, sentence},
static const Pass table[] = {PASSES(X)};
#undef X

/* ---- Choosing ---- */

static bool is_scheduled(const Pass *pass, const CodegenOptions *options) {
    switch (pass->schedule) {
    case AT_EVERY_LEVEL:
    case REQUIRED: return true;
    case UNLESS_O0: return options->optimization > 0 || options->checks;
    case FROM_O1: return options->optimization >= 1 && !options->checks;
    case FROM_O2: return options->optimization >= 2 && !options->checks;
    case FROM_O3: return options->optimization >= 3 && !options->checks;
    case ON_REQUEST: return false;
    case REQUIRED_BY_CHECKS: return options->checks;
    }
    UNREACHABLE();
}

static bool is_required(const Pass *pass) {
    return pass->schedule == REQUIRED || pass->schedule == REQUIRED_BY_CHECKS;
}

static const Pass *find_pass(const Pass *passes, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(passes[i].name, name) == 0)
            return &passes[i];
    return NULL;
}

/* Cuts a list at its commas, but not at those within brackets, as in `function(gvn,adce)`. */
static NameVec split_names(Arena *arena, const char *list) {
    NameVec names = {0};
    const char *start = list;
    int depth = 0;
    for (const char *at = list; *start; at++) {
        if (*at == '(' || *at == '<')
            depth++;
        if (*at == ')' || *at == '>')
            depth--;
        bool ends_name = *at == '\0' || (*at == ',' && depth == 0);
        if (!ends_name)
            continue;
        if (at > start)
            VEC_PUSH(arena, &names, arena_strndup(arena, start, (size_t)(at - start)));
        start = *at ? at + 1 : at;
    }
    return names;
}

static PassVec choose_passes(Arena *arena, const CodegenOptions *options) {
    PassVec chosen = {0};
    NameVec names = split_names(arena, options->passes ? options->passes : "");
    for (size_t i = 0; i < names.count; i++) {
        const Pass *ours = find_pass(table, COUNT_OF(table), names.items[i]);
        Pass llvms = {.name = names.items[i], .schedule = ON_REQUEST, .sentence = "is LLVM's"};
        VEC_PUSH(arena, &chosen, ours ? *ours : llvms);
    }

    for (size_t i = 0; i < COUNT_OF(table); i++) {
        const Pass *pass = &table[i];
        bool is_replaced = options->passes && !is_required(pass);
        if (is_scheduled(pass, options) && !is_replaced && !find_pass(chosen.items, chosen.count, pass->name))
            VEC_PUSH(arena, &chosen, *pass);
    }
    return chosen;
}

void codegen_list_passes(const CodegenOptions *options, Text *out) {
    PassVec passes = choose_passes(out->arena, options);
    for (size_t i = 0; i < passes.count; i++)
        text_printf(out, "%-18s %s\n", passes.items[i].name, passes.items[i].sentence);
}

/* By that name alone, LLVM's instcombine is a test of itself, and gives up if one round leaves more to do. */
static const char *as_llvm_pipeline(Arena *arena, const char *name) {
    static const char combine[] = "instcombine";
    Text pipeline = {.arena = arena};
    for (const char *at = name; *at; at++) {
        bool starts_word = at == name || at[-1] == '(' || at[-1] == ',';
        if (starts_word && strncmp(at, combine, strlen(combine)) == 0 && at[strlen(combine)] != '<') {
            text_printf(&pipeline, "%s<no-verify-fixpoint>", combine);
            at += strlen(combine) - 1;
        } else {
            text_add_char(&pipeline, *at);
        }
    }
    return text_string(&pipeline);
}

/* ---- Checking the flags ---- */

static const char *refuse_pass(Arena *arena, const char *name, const char *llvms_reason) {
    Suggestion suggestion = {.written = name};
    for (size_t i = 0; i < COUNT_OF(table); i++)
        text_suggest(&suggestion, table[i].name);
    if (suggestion.best)
        return arena_printf(arena, "unknown pass '%s'; did you mean '%s'?", name, suggestion.best);
    if (strpbrk(name, "(<"))
        return arena_printf(arena, "LLVM cannot run '%s': %s", name, llvms_reason);
    return arena_printf(arena, "unknown pass '%s'; --list-passes shows ours, and 'opt --print-passes' LLVM's", name);
}

static NameVec names_to_print_after(Generator *g) {
    const char *list = g->options->print_after;
    return split_names(&g->c->arena, list ? list : "");
}

const char *passes_check_options(Generator *g) {
    Arena *arena = &g->c->arena;
    PassVec passes = choose_passes(arena, g->options);
    for (size_t i = 0; i < passes.count; i++) {
        const Pass *pass = &passes.items[i];
        const char *reason = pass->function ? NULL : target_try_passes(g, pass->name);
        if (reason)
            return refuse_pass(arena, pass->name, reason);
    }

    NameVec names = names_to_print_after(g);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (strcmp(name, "all") != 0 && !find_pass(passes.items, passes.count, name))
            return arena_printf(arena, "no pass named '%s' runs with these flags; see --list-passes", name);
    }
    return NULL;
}

/* ---- Running ---- */

static bool prints_after(Generator *g, const Pass *pass) {
    NameVec names = names_to_print_after(g);
    for (size_t i = 0; i < names.count; i++)
        if (strcmp(names.items[i], "all") == 0 || strcmp(names.items[i], pass->name) == 0)
            return true;
    return false;
}

static void print_module(Generator *g, const Pass *pass) {
    char *text = LLVMPrintModuleToString(g->module);
    fprintf(stderr, "; *** IR after %s ***\n%s\n", pass->name, text);
    LLVMDisposeMessage(text);
}

static void run_pass(Generator *g, const Pass *pass) {
    g->pass = pass->name;
    if (pass->function)
        pass->function(g);
    else
        target_run_passes(g, as_llvm_pipeline(&g->c->arena, pass->name));

    if (prints_after(g, pass))
        print_module(g, pass);
    // A pass that breaks the IR rarely crashes. It is some later one that does, so the culprit must be caught at once.
    const char *problem = g->options->passes ? target_verify(g, g->module) : NULL;
    if (problem)
        generator_fail(g, "the pass '%s' left LLVM IR that does not verify: %s", pass->name, problem);
    else
        listing_record(g, pass->name, pass->sentence);
}

void passes_run(Generator *g) {
    PassVec passes = choose_passes(&g->c->arena, g->options);
    for (size_t i = 0; i < passes.count && !g->failure; i++)
        run_pass(g, &passes.items[i]);
    if (g->failure)
        return;

    const char *problem = target_verify(g, g->module);
    if (problem)
        generator_fail(g, "the passes left LLVM IR that does not verify; with --passes, the one is named: %s", problem);
    else
        remarks_print(g);
}
