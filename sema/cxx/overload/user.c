/* User-defined conversions: a constructor of the class that is wanted, or a conversion function of the class that is
 * given. Which one is itself a matter of overload resolution, with the thing to convert as the only argument. */
#include "sema/cxx/class.h"
#include "sema/cxx/lambda.h"
#include "sema/cxx/overload/internal.h"
#include "sema/decl/body.h"
#include "sema/decl/function.h"
#include "sema/expr/convert.h"
#include "sema/names/lookup.h"
#include "sema/node.h"

/* What a conversion function must give, to be a candidate. */
typedef enum Wanted { WANTS_VALUE, WANTS_LVALUE, WANTS_RVALUE } Wanted;

typedef struct Goal {
    const Type *type; // a reference, unless a value is wanted
    Wanted wanted;
    bool allow_explicit;
} Goal;

/* ---- A class's conversion functions ---- */

static bool is_hidden(const Symbol *symbol, const Symbol *const *nearer, size_t count) {
    for (size_t i = 0; symbol->kind == SYMBOL_FUNCTION && i < count; i++)
        if (nearer[i]->kind == SYMBOL_FUNCTION &&
            type_equal(nearer[i]->function->type->base, symbol->function->type->base))
            return true;
    return false;
}

/* [class.conv]p5: a class has those of its bases too, but for any that it replaces with one to the same type. */
static SymbolVec conversions_of(Sema *s, const Record *record) {
    SymbolVec found = {0};
    for (Symbol *symbol = scope_find(record->scope, CONVERSION_NAME); symbol; symbol = symbol->next)
        if (resolve_signature(symbol))
            VEC_PUSH(s->arena, &found, symbol);

    size_t own_count = found.count;
    for (size_t i = 0; i < record->bases.count; i++) {
        SymbolVec inherited = conversions_of(s, record->bases.items[i].type->record);
        for (size_t j = 0; j < inherited.count; j++)
            if (!is_hidden(inherited.items[j], (const Symbol *const *)found.items, own_count))
                VEC_PUSH(s->arena, &found, inherited.items[j]);
    }
    return found;
}

static const Type *result_of(Sema *s, Function *conversion) {
    if (declarator_is_dependent(conversion->type->base)) // `operator auto()`
        body_check(s, conversion);
    return conversion->type->base;
}

TypeVec overload_conversion_results(Sema *s, const Expr *e) {
    TypeVec results = {0};
    if (!type_is_complete(e->type))
        return results;
    SymbolVec conversions = conversions_of(s, e->type->record);
    for (size_t i = 0; i < conversions.count; i++) {
        const Symbol *symbol = conversions.items[i];
        if (symbol->kind != SYMBOL_FUNCTION || symbol->function->source->is_explicit)
            continue;
        const Type *self = type_with_qualifiers(s->c, e->type, symbol->function->source->self_qualifiers);
        const Type *result = result_of(s, symbol->function);
        if (type_has_qualifiers_of(self, e->type))
            VEC_PUSH(s->arena, &results, result);
    }
    return results;
}

/* ---- Choosing one ---- */

/* The standard conversion from what `conversion` returns to the goal. */
static Match match_result(Sema *s, Function *conversion, Goal goal) {
    Expr *result = node_stand_in(s, result_of(s, conversion), conversion->span);
    bool is_lvalue = node_is_lvalue(result);
    if (goal.wanted != WANTS_VALUE) {
        bool has_category = is_lvalue == (goal.wanted == WANTS_LVALUE);
        // For a reference to an rvalue that is no class, compilers let in those that give another type too.
        bool may_convert = !is_lvalue && type_is_scalar(goal.type->base);
        if (!has_category || !(may_convert || match_is_reference_related(goal.type->base, result->type)))
            return (Match){.rank = RANK_NONE};
    }
    Match match = match_conversion(s, result, goal.type, false);

    // [over.match.conv]: `explicit operator int()` is for an int alone, and not for what an int converts to.
    if (conversion->source->is_explicit && (!goal.allow_explicit || match.rank != RANK_EXACT))
        match.rank = RANK_NONE;
    return match;
}

static void add_conversion_functions(Sema *s, const Call *call, Goal goal, Resolution *r) {
    const Type *from = call->arguments.items[0].value->type;
    if (from->kind != TYPE_RECORD || !type_is_complete(from))
        return;
    SymbolVec conversions = conversions_of(s, from->record);
    Symbol *of_generic_lambda = from->record->closure ? lambda_conversion_to(s, from->record, goal.type) : NULL;
    if (of_generic_lambda)
        VEC_PUSH(s->arena, &conversions, of_generic_lambda);
    for (size_t i = 0; i < conversions.count; i++) {
        const Symbol *symbol = conversions.items[i];
        const char *problem = NULL;
        Function *function = symbol->kind == SYMBOL_TEMPLATE
                                 ? template_instance_for_conversion(s, symbol->pattern, goal.type, &problem)
                                 : symbol->function;
        if (!function || type_is_poison(function->type->base))
            continue;
        Match result = match_result(s, function, goal);
        if (result.rank == RANK_NONE)
            continue;
        Candidate candidate = resolve_function(s, call, symbol, function);
        candidate.result = result;
        VEC_PUSH(s->arena, &r->all, candidate);
    }
}

/* [over.match.copy], [over.match.conv] and [over.match.ref]. */
static Match match_user(Sema *s, Expr *e, Goal goal) {
    // No argument may need a user-defined conversion of its own, so C++ never chains two.
    Call call = {.span = e->span, .is_operator = true, .is_conversion = true, .refuses_explicit = !goal.allow_explicit};
    VEC_PUSH(s->arena, &call.arguments, argument_of(e));

    Resolution r = {0};
    if (goal.type->kind == TYPE_RECORD && type_is_complete(goal.type) && goal.type->record->has_constructor) {
        call.constructed = goal.type->record;
        call.candidates = class_constructors(s, call.constructed);
        resolve_add_candidates(s, &call, &r);
    }
    add_conversion_functions(s, &call, goal, &r);
    resolve_pick(s, &call, &r);
    if (!r.best)
        return (Match){.rank = RANK_NONE};

    // [over.best.ics]p10: an ambiguous conversion still counts as one, and is a mistake only if it is chosen.
    if (r.rival)
        return (Match){.rank = RANK_USER};
    Match match = r.best->result;
    match.afterwards = match.rank;
    match.rank = RANK_USER;
    match.through = r.best->function;
    return match;
}

Match overload_match_user(Sema *s, Expr *e, const Type *type, bool allow_explicit) {
    return match_user(s, e, (Goal){type, WANTS_VALUE, allow_explicit});
}

Match overload_match_result(Sema *s, Expr *e, const Type *reference, bool wants_lvalue, bool allow_explicit) {
    return match_user(s, e, (Goal){reference, wants_lvalue ? WANTS_LVALUE : WANTS_RVALUE, allow_explicit});
}

/* ---- Using it ---- */

Expr *overload_convert(Sema *s, Expr *e, const Type *type, Match match) {
    if (!match.through)
        return node_error(s, e->span, "the conversion from '%s' to '%s' is ambiguous", sema_spell(s, e->type),
                          sema_spell(s, type));
    ArgumentVec arguments = {0};
    if (match.through->source->role != ROLE_CONSTRUCTOR)
        return call_function(s, match.through, e, arguments, e->span);

    VEC_PUSH(s->arena, &arguments, argument_of(e));
    Expr *made = call_function(s, match.through, NULL, arguments, e->span);
    Record *wanted = type->kind == TYPE_REFERENCE ? type->base->record : type->record;
    if (node_is_poison(made) || made->type->record == wanted)
        return made;
    return class_inherit_constructor(s, wanted, match.through, made);
}

Expr *overload_to_scalar(Sema *s, Expr *e, bool wants_integer) {
    TypeVec results = overload_conversion_results(s, e);
    const Type *found = NULL;
    for (size_t i = 0; i < results.count; i++) {
        const Type *result = results.items[i];
        if (result->kind == TYPE_REFERENCE)
            result = result->base;
        if (wants_integer ? !type_is_integer(result) : !type_is_scalar(result))
            continue;
        if (found && !type_equal_unqualified(found, result))
            return e;
        found = result;
    }
    return found ? convert_implicitly(s, e, type_unqualified(s->c, found), "an operand") : e;
}
