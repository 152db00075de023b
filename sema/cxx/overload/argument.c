/* Matching the arguments that have no type of their own: a list in braces, and the name of an overloaded function.
 * Each means something only once its parameter is known. */
#include "sema/cxx/class.h"
#include "sema/cxx/deduce.h"
#include "sema/cxx/overload/internal.h"
#include "sema/decl/function.h"
#include "sema/decl/init.h"
#include "sema/expr/convert.h"
#include "sema/node.h"

static const Match no_match = {.rank = RANK_NONE};

/* ---- Lists, after [over.ics.list] ---- */

/* A list of elements is as good as the worst of them. */
static Match match_elements(Sema *s, ArgumentVec items, const Type *element) {
    Match worst = {.rank = RANK_EXACT};
    for (size_t i = 0; i < items.count && worst.rank != RANK_NONE; i++) {
        Match match = overload_match_argument(s, items.items[i], element, true);
        if (i == 0 || match.rank > worst.rank)
            worst = match;
    }
    return worst;
}

/* Whether the braces would do, which is found out by trying. */
static bool can_initialize(Sema *s, Argument list, const Type *type) {
    Trap trap = {0};
    Trap *outer = s->at.trap;
    s->at.trap = &trap;
    init_from_argument(s, type, list, "an argument");
    s->at.trap = outer;
    return !trap.message;
}

static Match match_array(Sema *s, Argument list, const Type *array) {
    if (!can_initialize(s, list, array))
        return no_match;
    Match match = match_elements(s, list.items, array->base);
    if (match.rank == RANK_NONE) // a string for an array of chars, or items whose braces were left out
        match = (Match){.rank = RANK_EXACT};
    match.array = array;
    return match;
}

static Match match_record(Sema *s, Argument list, const Type *type, bool allow_user) {
    const Type *element = template_list_element(s, type);
    if (element) {
        Match match = match_elements(s, list.items, element);
        match.makes_initializer_list = true;
        return match;
    }
    if (!allow_user || !type_is_complete(type))
        return no_match;

    Expr *only = argument_only_value(list);
    if (only && class_is_same_or_base(type->record, only->type))
        return match_conversion(s, only, type, false);
    if (init_is_aggregate(type))
        return can_initialize(s, list, type) ? (Match){.rank = RANK_USER, .aggregate = type->record} : no_match;
    if (argument_has_designator(list))
        return no_match;

    Call call = class_list_constructors(s, type, list);
    Resolution r = resolve(s, &call);
    if (!r.best)
        return no_match;
    return (Match){.rank = RANK_USER, .through = r.rival ? NULL : r.best->function};
}

static Match match_list(Sema *s, Argument list, const Type *type, bool allow_user);

static Match match_list_reference(Sema *s, Argument list, const Type *reference, bool allow_user) {
    Expr *only = argument_only_value(list);
    if (only && match_is_reference_related(reference->base, only->type))
        return match_conversion(s, only, reference, allow_user);
    if (!match_takes_rvalue(reference))
        return no_match;
    Match match = match_list(s, list, reference->base, allow_user);
    match.referent = reference->base;
    match.binds_rvalue = reference->is_rvalue;
    return match;
}

static Match match_list(Sema *s, Argument list, const Type *type, bool allow_user) {
    if (type->kind == TYPE_REFERENCE)
        return match_list_reference(s, list, type, allow_user);
    if (type->kind == TYPE_ARRAY)
        return match_array(s, list, type);
    if (type->kind == TYPE_RECORD)
        return match_record(s, list, type, allow_user);

    // `{}` is any scalar's zero, and `{x}` is as good as x.
    if (list.items.count == 0)
        return (Match){.rank = RANK_EXACT};
    Expr *only = argument_only_value(list);
    return only ? match_conversion(s, only, type, allow_user) : no_match;
}

/* ---- Overloaded functions, after [over.over] ---- */

/* The function type that `type` points or refers to, or NULL. */
static const Type *function_behind(const Type *type) {
    if (type->kind == TYPE_REFERENCE)
        type = type->base;
    if (type_is_pointer(type))
        type = type->base;
    return type->kind == TYPE_FUNCTION ? type : NULL;
}

/* The function of `argument.overloads` whose type is `wanted`, or NULL. A plain one comes before any template. */
static Function *select_overload(Sema *s, Argument argument, const Type *wanted) {
    const AstNamePart *part = argument.overloads_name;
    for (size_t i = 0; i < argument.overloads.count && !part->has_arguments; i++) {
        const Symbol *symbol = argument.overloads.items[i];
        if (symbol->kind == SYMBOL_FUNCTION && type_equal(symbol->function->type, wanted))
            return symbol->function;
    }

    TemplateArgumentVec given = {0};
    if (!template_check_arguments(s, part, &given))
        return NULL;
    Function *best = NULL;
    for (size_t i = 0; i < argument.overloads.count; i++) {
        const Symbol *symbol = argument.overloads.items[i];
        if (symbol->kind != SYMBOL_TEMPLATE)
            continue;
        const char *problem = NULL;
        Function *instance = template_instance_of_type(s, symbol->pattern, given, wanted, &problem);
        if (instance && (!best || deduce_is_more_special(s, symbol->pattern, best->source->pattern, SIZE_MAX)))
            best = instance;
    }
    return best;
}

Expr *overload_address(Sema *s, Argument argument, const Type *type) {
    const char *name = argument.overloads_name->identifier;
    const Type *wanted = function_behind(type);
    if (type_is_poison(type))
        return node_poison(s, argument.span);
    if (!wanted)
        return node_error(s, argument.span, "'%s' is an overloaded function; did you mean to call '%s()'?", name, name);
    Function *function = select_overload(s, argument, wanted);
    if (!function)
        return node_error(s, argument.span, "no overload of '%s' has the type '%s'", name, sema_spell(s, wanted));
    return convert_implicitly(s, call_designate(s, function, argument.span), type, "an initializer");
}

Match overload_match_argument(Sema *s, Argument argument, const Type *type, bool allow_user) {
    if (argument.value)
        return match_conversion(s, argument.value, type, allow_user);
    if (argument.braces)
        return match_list(s, argument, type, allow_user);
    const Type *wanted = function_behind(type);
    if (!wanted || !select_overload(s, argument, wanted))
        return no_match;
    return (Match){.rank = RANK_EXACT};
}
