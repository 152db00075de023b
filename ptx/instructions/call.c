/* The operands of `call (results), function, (arguments), prototype`, of which only the function is always there. */
#include "ptx/instructions/operand.h"

#include <string.h>

static PtxOperand resolve_value(Reader *r, const PtxInstruction *in, const Term *term, const PtxVariable *formal,
                                unsigned allow) {
    const Symbol *symbol = ptx_plain_symbol(r, term);
    const PtxVariable *actual = symbol && symbol->kind == SYMBOL_VARIABLE ? symbol->variable : NULL;
    if (term->kind == TERM_NAME && memchr(r->text + term->name.offset, '.', term->name.length))
        ptx_fail(r, term->span, "a call cannot take '%s'; move it into a register first", ptx_spell(r, term->span));
    if (!actual && !formal->is_array && formal->type != PTX_B128)
        return ptx_scalar(r, in, term, formal->type, allow);
    if (!actual || actual->space != PTX_SPACE_PARAM || actual->is_parameter)
        ptx_fail(r, term->span, "expected a .param variable that was declared for this call");
    if (actual->size != formal->size || actual->is_array != formal->is_array)
        ptx_fail(r, term->span, "'%s' does not have the type of '%s', which is declared on line %u", actual->name,
                 formal->name, formal->span.line);
    return (PtxOperand){.kind = PTX_OPERAND_VARIABLE, .type = actual->type, .variable = actual};
}

static PtxOperand resolve_list(Reader *r, const PtxInstruction *in, const Term *list, const PtxFunction *callee,
                               bool are_results) {
    uint32_t count = are_results ? callee->result_count : callee->param_count;
    size_t given = list ? list->items.count : 0;
    if (given != count)
        ptx_fail(r, list ? list->span : in->span, "'%s' has %u %s%s, but the call gives %zu", callee->name, count,
                 are_results ? "result" : "parameter", count == 1 ? "" : "s", given);
    PtxOperand *elements, operand = ptx_compound(r, PTX_OPERAND_LIST, PTX_TYPE_NONE, count, &elements);
    for (uint32_t i = 0; i < count; i++)
        elements[i] = are_results ? resolve_value(r, in, &list->items.items[i], callee->results[i], 0)
                                  : resolve_value(r, in, &list->items.items[i], callee->params[i], ALLOW_CONSTANT);
    return operand;
}

static const PtxFunction *resolve_direct(Reader *r, const Term *target, Function *callee, PtxOperand *operand) {
    if (callee->public.is_kernel)
        ptx_fail(r, target->span, "'%s' is a kernel, and cannot be called", callee->public.name);
    ptx_use_function(callee, target->span);
    VEC_PUSH(&r->scratch, &callee->callers, r->function);
    *operand = (PtxOperand){.kind = PTX_OPERAND_FUNCTION, .function = &callee->public};
    return &callee->public;
}

/* The signature comes from a .callprototype, a .calltargets list, or an initialised table of functions. */
static const PtxFunction *resolve_prototype(Reader *r, const PtxInstruction *in, const Term *prototype) {
    const Symbol *symbol = prototype ? ptx_plain_symbol(r, prototype) : NULL;
    r->function->calls_indirectly = true;
    if (symbol && symbol->kind == SYMBOL_PROTOTYPE)
        return &symbol->function->public;
    if (symbol && symbol->kind == SYMBOL_VARIABLE && symbol->variable->relocation_count > 0 &&
        symbol->variable->relocations[0].function)
        return symbol->variable->relocations[0].function;
    ptx_fail(r, prototype ? prototype->span : in->span,
             "a call through a register must end with the name of a .callprototype or .calltargets");
}

/* The next of the instruction's operands, if it is a list or, with `is_list` false, if it is not. */
static const Term *take(const Reader *r, size_t *next, bool is_list) {
    if (*next == r->operands.count || (r->operands.items[*next].kind == TERM_LIST) != is_list)
        return NULL;
    return &r->operands.items[(*next)++];
}

void ptx_resolve_call(Reader *r, PtxInstruction *in) {
    size_t next = 0;
    const Term *results = take(r, &next, true);
    const Term *target = take(r, &next, false);
    const Term *arguments = take(r, &next, true);
    if (!target)
        ptx_fail(r, in->span, "'%s' needs a function", in->name);

    PtxOperand *operands = arena_alloc_array(r->arena, 3, sizeof *operands);
    const Symbol *symbol = ptx_plain_symbol(r, target);
    if (!symbol)
        ptx_fail(r, target->span, "undeclared function '%s'; it needs a prototype before the call",
                 ptx_spell(r, target->span));
    const PtxFunction *callee;
    if (symbol->kind == SYMBOL_FUNCTION) {
        callee = resolve_direct(r, target, symbol->function, &operands[1]);
    } else {
        operands[1] = ptx_scalar(r, in, target, PTX_U64, 0);
        callee = resolve_prototype(r, in, take(r, &next, false));
    }
    if (next < r->operands.count)
        ptx_fail(r, r->operands.items[next].span, "too many operands for '%s'", in->name);
    operands[0] = resolve_list(r, in, results, callee, true);
    operands[2] = resolve_list(r, in, arguments, callee, false);
    in->operands = operands;
    in->operand_count = 3;
}
