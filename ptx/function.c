/* Declarations and definitions of kernels and functions, and the prototypes of indirect calls. */
#include "ptx/reader.h"

#include <string.h>

/* The room for a kernel's parameters grew with PTX 8.1. */
enum { OLD_KERNEL_PARAMETER_BYTES = 4352, KERNEL_PARAMETER_BYTES = 32764, MAX_STATIC_SHARED_BYTES = 48 << 10 };

void ptx_begin_signature(Reader *r) {
    r->signature = (Signature){0};
}

static void set_threads(Reader *r, PtxSpan directive, TermVec values, uint32_t threads[3]) {
    if (values.count < 1 || values.count > 3)
        ptx_fail(r, directive, "'%s' takes one to three numbers", ptx_spell(r, directive));
    for (size_t i = 0; i < 3; i++) {
        threads[i] = i < values.count ? ptx_small_integer(r, values.items[i].span) : 1;
        if (threads[i] == 0)
            ptx_fail(r, values.items[i].span, "a number of threads must be positive");
    }
}

static bool is_one_of(const Reader *r, PtxSpan word, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (ptx_spells(r, word, names[i]))
            return true;
    return false;
}

void ptx_add_tuning(Reader *r, PtxSpan directive, TermVec values) {
    static const char *const hints[] = {
        ".minnctapersm", ".maxnctapersm",        ".maxnreg", ".noreturn", ".maxclusterrank",
        ".abi_preserve", ".abi_preserve_control"};
    static const char *const clusters[] = {".reqnctapercluster", ".explicitcluster", ".blocksareclusters"};
    if (ptx_spells(r, directive, ".maxntid"))
        set_threads(r, directive, values, r->signature.max_threads);
    else if (ptx_spells(r, directive, ".reqntid"))
        set_threads(r, directive, values, r->signature.required_threads);
    else if (ptx_spells(r, directive, ".minnctapersm") && values.count == 1)
        r->signature.min_blocks = ptx_small_integer(r, values.items[0].span);
    else if (ptx_spells(r, directive, ".maxnreg") && values.count == 1)
        r->signature.max_registers = ptx_small_integer(r, values.items[0].span);
    else if (is_one_of(r, directive, clusters, COUNT_OF(clusters)))
        r->signature.cluster = directive;
    else if (!is_one_of(r, directive, hints, COUNT_OF(hints)) && r->mode == PTX_READ_ALL)
        ptx_fail(r, directive, "unknown directive '%s'", ptx_spell(r, directive));
}

static void adopt_signature(const Reader *r, PtxFunction *function) {
    const Signature *s = &r->signature;
    const PtxVariable *last = s->params.count ? s->params.items[s->params.count - 1] : NULL;
    function->params = (const PtxVariable *const *)s->params.items;
    function->param_count = (uint32_t)s->params.count;
    function->param_size = last ? last->offset + (uint32_t)last->size : 0;
    function->results = (const PtxVariable *const *)s->results.items;
    function->result_count = (uint32_t)s->results.count;
    memcpy(function->max_threads, s->max_threads, sizeof s->max_threads);
    memcpy(function->required_threads, s->required_threads, sizeof s->required_threads);
    function->min_blocks = s->min_blocks;
    function->max_registers = s->max_registers;
}

static bool same_parameters(const PtxVariable *const *a, uint32_t count, const VariableVec *b) {
    for (uint32_t i = 0; i < count && i < b->count; i++)
        if (a[i]->size != b->items[i]->size || a[i]->space != b->items[i]->space ||
            a[i]->is_array != b->items[i]->is_array)
            return false;
    return count == b->count;
}

/* The function of that name, new or as declared before. */
static Function *introduce(Reader *r, PtxSpan name, bool is_kernel) {
    const Symbol *earlier = ptx_look_up(r, name);
    if (earlier && earlier->kind == SYMBOL_FUNCTION) {
        const PtxFunction *f = &earlier->function->public;
        if (f->is_kernel != is_kernel || !same_parameters(f->params, f->param_count, &r->signature.params) ||
            !same_parameters(f->results, f->result_count, &r->signature.results))
            ptx_fail(r, name, "'%s' was declared differently on line %u", f->name, f->span.line);
        return earlier->function;
    }
    Function *function = arena_alloc(r->arena, sizeof *function);
    ptx_declare(r, SYMBOL_FUNCTION, name)->function = function;
    function->public = (PtxFunction){
        .name = ptx_keep(r, name), .span = name, .index = (uint32_t)r->functions.count, .is_kernel = is_kernel};
    adopt_signature(r, &function->public);
    VEC_PUSH(r->arena, &r->functions, function);
    return function;
}

void ptx_declare_function(Reader *r, PtxSpan name, bool is_kernel) {
    introduce(r, name, is_kernel);
}

void ptx_use_function(Function *function, PtxSpan span) {
    if (function->first_use.line == 0)
        function->first_use = span;
}

static void check_signature(Reader *r, PtxSpan name, bool is_kernel) {
    const Signature *s = &r->signature;
    if (!is_kernel && (s->max_threads[0] || s->required_threads[0]))
        ptx_fail(r, name, "only a kernel can have .maxntid or .reqntid");
    if (s->max_threads[0] && s->required_threads[0])
        ptx_fail(r, name, "a kernel cannot have both .maxntid and .reqntid");
    if (s->results.count > 1 && s->results.items[1]->space == PTX_SPACE_PARAM)
        ptx_fail(r, s->results.items[1]->span, "a function with several results must return them in .reg");
    const PtxFunction *function = &r->function->public;
    uint32_t room = r->module->version >= 81 ? KERNEL_PARAMETER_BYTES : OLD_KERNEL_PARAMETER_BYTES;
    if (is_kernel && function->param_size > room)
        ptx_fail(r, name, "the parameters of '%s' take %u bytes; a kernel has room for %u", function->name,
                 function->param_size, room);
}

static void declare_parameters(Reader *r, const VariableVec *list, bool are_results) {
    for (size_t i = 0; i < list->count; i++) {
        PtxVariable *parameter = list->items[i];
        bool is_register = parameter->space == PTX_SPACE_REG;
        if (is_register && r->function->public.is_kernel)
            ptx_fail(r, parameter->span, "a kernel's parameter must be in .param");
        Symbol *symbol = ptx_declare(r, is_register ? SYMBOL_REGISTER : SYMBOL_VARIABLE, parameter->span);
        symbol->variable = parameter;
        symbol->is_result = are_results;
        if (is_register) {
            symbol->type = parameter->type;
            symbol->vector = 1;
            parameter->reg = ptx_register_index(r, symbol);
        }
        parameter->function = &r->function->public;
        ptx_list_variable(r, parameter);
    }
}

void ptx_begin_function(Reader *r, Linkage linkage, PtxSpan name, bool is_kernel) {
    r->function = introduce(r, name, is_kernel);
    PtxFunction *function = &r->function->public;
    if (function->is_defined)
        ptx_fail(r, name, "'%s' is already defined on line %u", function->name, function->span.line);
    if (linkage == LINKAGE_EXTERN)
        ptx_fail(r, name, "an .extern function cannot have a body");
    function->is_defined = true;
    function->span = name;
    adopt_signature(r, function);
    check_signature(r, name, is_kernel);
    if (r->signature.cluster.line)
        ptx_refuse(r, r->function, r->signature.cluster, "'%s' is not supported on the CPU device (clusters)",
                   ptx_spell(r, r->signature.cluster));

    r->locals = (VariableVec){0};
    r->registers.count = r->instructions.count = 0;
    r->shared_bytes = 0;
    r->location = NULL;
    ptx_open_scope(r);
    declare_parameters(r, &r->signature.results, true);
    declare_parameters(r, &r->signature.params, false);
}

void ptx_end_function(Reader *r, PtxSpan brace) {
    PtxFunction *function = &r->function->public;
    ptx_close_scope(r);
    r->function = NULL;
    if (r->mode == PTX_READ_SIGNATURES) {
        ptx_end_skim(r, function);
        return;
    }
    if (function->is_kernel && r->shared_bytes > MAX_STATIC_SHARED_BYTES)
        ptx_fail(r, function->span, "'%s' uses %llu bytes of static .shared memory; a kernel has room for %d",
                 function->name, (unsigned long long)r->shared_bytes, MAX_STATIC_SHARED_BYTES);
    VEC_PUSH(
        &r->scratch, &r->instructions,
        (PtxInstruction){.opcode = PTX_OP_RET, .vector = 1, .name = "ret", .span = brace, .location = r->location});
    function->instructions =
        arena_copy(r->arena, r->instructions.items, r->instructions.count * sizeof(PtxInstruction));
    function->instruction_count = (uint32_t)r->instructions.count;
    if (r->registers.count)
        function->registers = arena_copy(r->arena, r->registers.items, r->registers.count * sizeof(PtxRegister));
    function->register_count = (uint32_t)r->registers.count;
    function->variables = (const PtxVariable *const *)r->locals.items;
    function->variable_count = (uint32_t)r->locals.count;
}

void ptx_add_prototype(Reader *r, PtxSpan name) {
    Function *prototype = arena_alloc(&r->scratch, sizeof *prototype);
    prototype->public.name = ptx_spell(r, name);
    adopt_signature(r, &prototype->public);
    ptx_declare(r, SYMBOL_PROTOTYPE, name)->function = prototype;
}

static Function *named_function(Reader *r, PtxSpan name) {
    const Symbol *symbol = ptx_look_up(r, name);
    if (!symbol || symbol->kind != SYMBOL_FUNCTION || symbol->function->public.is_kernel)
        ptx_fail(r, name, "'%s' is not a declared .func", ptx_spell(r, name));
    return symbol->function;
}

/* All the targets share one signature, so any of them serves as the prototype. */
void ptx_add_call_targets(Reader *r, PtxSpan name, TermVec functions) {
    Symbol *symbol = ptx_declare(r, SYMBOL_PROTOTYPE, name);
    for (size_t i = 0; i < functions.count; i++)
        symbol->function = named_function(r, functions.items[i].span);
}

void ptx_add_alias(Reader *r, PtxSpan name, PtxSpan aliasee) {
    Function *alias = named_function(r, name);
    named_function(r, aliasee);
    ptx_refuse(r, alias, name, "'.alias' is not supported on the CPU device");
}
