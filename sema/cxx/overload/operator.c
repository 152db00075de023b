/* [over.match.oper]: an operator with an operand of class or enum type is a call, and three kinds of candidates
 * compete for it. `a + b` may be
 *
 *     a.operator+(b)      a method of the left operand
 *     operator+(a, b)     a function found where the expression stands, or beside the operands' types (ADL)
 *     the built-in +      with the operands converted to numbers or pointers (builtin.c)
 *
 * Whichever wins, the operands are evaluated in the built-in operator's order. */
#include "sema/cxx/overload/builtin.h"
#include "sema/decl/function.h"
#include "sema/expr/convert.h"
#include "sema/names/lookup.h"
#include "sema/node.h"

/* These can only be methods. */
static bool is_always_method(const char *name) {
    return strcmp(name, "operator=") == 0 || strcmp(name, "operator[]") == 0 || strcmp(name, "operator->") == 0;
}

static void add_methods(Sema *s, Call *call) {
    const Type *type = call->arguments.items[0].value->type;
    if (type->kind != TYPE_RECORD || !type_is_complete(type))
        return;
    SymbolVec methods = lookup_within(s, type->record->scope, call->name);
    VEC_APPEND(s->arena, &call->candidates, &methods);
}

/* p3.2: the name is looked up as any other, but for this: a method of that name hides nothing. */
static SymbolVec lookup_outside_classes(Sema *s, const char *name) {
    Scope *here = s->at.scope;
    SymbolVec found = lookup_identifier(s, name);
    while (found.count && s->at.scope->parent && overload_is_member(found.items[0])) {
        s->at.scope = s->at.scope->parent;
        found = lookup_identifier(s, name);
    }
    s->at.scope = here;
    return found;
}

static bool is_candidate(const Call *call, const Symbol *symbol) {
    for (size_t i = 0; i < call->candidates.count; i++)
        if (call->candidates.items[i] == symbol)
            return true;
    return false;
}

/* Unlike the standard, nvcc lets a template use an operator that is declared after it, whatever the operands are. */
static void add_later_functions(Sema *s, Call *call) {
    uint32_t horizon = s->at.horizon;
    s->at.horizon = UINT32_MAX;
    SymbolVec found = lookup_outside_classes(s, call->name);
    s->at.horizon = horizon;
    for (size_t i = 0; i < found.count; i++)
        if (!is_candidate(call, found.items[i]))
            VEC_PUSH(s->arena, &call->candidates, found.items[i]);
}

static void add_functions(Sema *s, Call *call) {
    call->candidates = lookup_outside_classes(s, call->name);
    if (s->at.scope->origin)
        add_later_functions(s, call);
    for (size_t i = 0; i < call->arguments.count; i++)
        if (call->arguments.items[i].value)
            lookup_beside_type(s, call->arguments.items[i].value->type, call->name, &call->candidates);
}

static bool has_record_operand(const Call *call) {
    for (size_t i = 0; i < call->arguments.count; i++)
        if (call->arguments.items[i].value->type->kind == TYPE_RECORD)
            return true;
    return false;
}

static bool takes_enum_as_it_is(const Call *call, const Candidate *candidate) {
    for (size_t i = 0; i < call->arguments.count; i++) {
        bool is_enum = call->arguments.items[i].value->type->kind == TYPE_ENUM;
        if (is_enum && candidate->matches[i].rank == RANK_EXACT)
            return true;
    }
    return false;
}

/* p3.2: with no class among the operands, a function counts only if it is meant for one of the enums. */
static void keep_functions_for_enums(const Call *call, Resolution *r) {
    for (size_t i = 0; i < r->all.count; i++) {
        Candidate *candidate = &r->all.items[i];
        if (!candidate->problem && !takes_enum_as_it_is(call, candidate))
            candidate->problem = "it is not an operator of this enum";
    }
}

/* CUDA's own half types have operators and conversions that tie in `h * 2.0f`. The operator is taken. */
static bool is_prelude_operator(const Resolution *r) {
    return r->best && !r->rival && r->best->function->is_prelude;
}

static Resolution resolve_operator(Sema *s, const Call *call, const char *spelling) {
    Resolution functions = {0};
    resolve_add_candidates(s, call, &functions);
    if (!has_record_operand(call))
        keep_functions_for_enums(call, &functions);
    resolve_pick(s, call, &functions);

    Resolution all = {0};
    VEC_APPEND(s->arena, &all.all, &functions.all);
    builtin_add_candidates(s, call, spelling, &all);
    resolve_pick(s, call, &all);
    if (all.rival && is_prelude_operator(&functions))
        return functions;
    if (all.rival && !has_record_operand(call) && (!all.best->symbol || !all.rival->symbol))
        return (Resolution){0}; // for an enum, nvcc lets the built-in one win a tie
    return all;
}

/* The built-in operator has won. It converts numbers itself, so only a record is left to do. */
static void convert_operand(Sema *s, Expr **operand, const Type *type) {
    if (!*operand || (*operand)->type->kind != TYPE_RECORD || type->kind == TYPE_BOOL)
        return;
    Match match = match_conversion(s, *operand, type, true);
    *operand = overload_convert(s, *operand, type, match); // p7: but not the standard conversion after it
}

static Call call_of(Sema *s, const char *name, Span span, Expr *lhs) {
    Call call = {.span = span, .name = name, .is_operator = true};
    call.is_right_to_left = builtin_is_assignment(name + strlen("operator")); // [expr.ass]p1
    VEC_PUSH(s->arena, &call.arguments, argument_of(lhs));
    return call;
}

static void find_candidates(Sema *s, Call *call) {
    if (!is_always_method(call->name))
        add_functions(s, call);
    add_methods(s, call);
}

Expr *overload_operator(Sema *s, const char *spelling, Span span, Expr **lhs, Expr **rhs) {
    Call call = call_of(s, arena_printf(s->arena, "operator%s", spelling), span, *lhs);
    if (*rhs)
        VEC_PUSH(s->arena, &call.arguments, argument_of(*rhs));
    find_candidates(s, &call);
    if (call.candidates.count == 0 && !has_record_operand(&call))
        return NULL;

    Resolution r = resolve_operator(s, &call, spelling);
    if (r.best && !r.best->symbol && !r.rival) {
        convert_operand(s, lhs, r.best->operands[0]);
        convert_operand(s, rhs, r.best->operands[1]);
        return NULL;
    }
    if (r.best || ((*lhs)->type->record && report_refused_contender(&call, &r)))
        return resolve_finish(s, &call, &r);
    if (report_has_poison(&r) || report_unread_host_function(s, &call, &r))
        return node_poison(s, span);
    return NULL; // p9: it is `&`, `,` or `->` as it is built in, or else that operator's message will do
}

Expr *overload_operator_with(Sema *s, const char *name, Span span, Expr *lhs, Argument rhs) {
    Call call = call_of(s, name, span, lhs);
    VEC_PUSH(s->arena, &call.arguments, rhs);
    if (call_has_poison(call.arguments))
        return node_poison(s, span);
    find_candidates(s, &call);
    Resolution r = resolve(s, &call);
    return resolve_finish(s, &call, &r);
}
