/* Choosing the constructor that makes an object.
 *
 * What comes back is a value that is not anywhere yet: a prvalue. Whoever uses it says where it is to be built, in a
 * variable, a member or a function's result, and only a use that needs an address makes a temporary of it. So
 * `T x = T(T(1));` runs one constructor, on x itself. That is all there is to C++17's guaranteed elision. */
#include "sema/cxx/class/internal.h"
#include "sema/cxx/overload/internal.h"
#include "sema/expr/convert.h"
#include "sema/names/lookup.h"
#include "sema/node.h"

SymbolVec class_constructors(Sema *s, const Record *record) {
    SymbolVec found = lookup_within(s, record->scope, CONSTRUCTOR_NAME);
    for (size_t i = 0; i < record->bases.count; i++) {
        const Base *base = &record->bases.items[i];
        if (!base->inherits_constructors)
            continue;
        SymbolVec inherited = class_constructors(s, base->type->record);
        VEC_APPEND(s->arena, &found, &inherited);
    }
    return found;
}

bool class_report_unread_constructor(Sema *s, const Record *record, Span use) {
    SymbolVec constructors = class_constructors(s, record);
    for (size_t i = 0; i < constructors.count; i++) {
        const Symbol *symbol = constructors.items[i];
        if (symbol->kind == SYMBOL_REFUSED || symbol->kind == SYMBOL_REFUSED_OVERLOAD) {
            lookup_report_refused(s, symbol, use);
            return true;
        }
    }
    return false;
}

static Call constructors_for(Sema *s, const Type *type, ArgumentVec arguments, Span span) {
    Record *record = type->record;
    Call call = {.span = span, .name = sema_spell(s, record->type), .arguments = arguments, .constructed = record};
    call.candidates = class_constructors(s, record);
    return call;
}

/* The one constructor that the class declares itself, or NULL if it has none, or several. */
static Function *only_written(const Call *call, size_t *count) {
    Function *found = NULL;
    *count = 0;
    for (size_t i = 0; i < call->candidates.count; i++) {
        const Symbol *symbol = call->candidates.items[i];
        Function *function = symbol->kind == SYMBOL_FUNCTION ? symbol->function : NULL;
        if (function && function->source->method.is_implicit)
            continue;
        found = function;
        ++*count;
    }
    return *count == 1 ? found : NULL;
}

static Expr *finish(Sema *s, const Call *call, const Resolution *r) {
    if (r->best)
        return resolve_finish(s, call, r);

    size_t written_count;
    Function *only = only_written(call, &written_count);
    if (written_count == 0)
        return node_error(s, call->span, "'%s' has no constructor; initialise its fields with braces", call->name);
    bool has_own_message = only && only->source->home->record == call->constructed && !call->is_conversion &&
                           !call->is_list && !only->source->is_defaulted;
    if (has_own_message) // which names the argument that is wrong
        return call_function(s, only, NULL, call->arguments, call->span);
    return resolve_finish(s, call, r);
}

/* ---- From arguments in parentheses ---- */

static bool is_copy_or_move(const Function *constructor) {
    MethodKind kind = constructor->source->method.kind;
    return kind == METHOD_COPY_CONSTRUCTOR || kind == METHOD_MOVE_CONSTRUCTOR;
}

/* In `T x(other);`, other's `operator T()` may be explicit, and what it returns is x itself (CWG 2327). NULL if a
 * constructor is to be called after all. */
static Expr *convert_in_place(Sema *s, Expr *other, const Type *type, const Resolution *r) {
    bool has_better = r->best && !r->rival && !is_copy_or_move(r->best->function);
    if (has_better || other->type->kind != TYPE_RECORD || class_is_same_or_base(type->record, other->type))
        return NULL;
    Match match = overload_match_user(s, other, type, true);
    if (!match.through || match.through->source->role == ROLE_CONSTRUCTOR)
        return NULL;
    return convert_implicitly(s, overload_convert(s, other, type, match), type, "a conversion");
}

Expr *class_construct(Sema *s, const Type *type, ArgumentVec arguments, Span span) {
    if (call_has_poison(arguments))
        return node_poison(s, span);
    if (!type_is_complete(type))
        return node_error(s, span, "'%s' is not defined", sema_spell(s, type));

    Expr *only = arguments.count == 1 ? arguments.items[0].value : NULL;
    if (only && only->type->record == type->record && (!only->is_place || !type->record->needs_copying))
        return convert_to_value(s, only); // [dcl.init]p17.6.1

    Call call = constructors_for(s, type, arguments, span);
    Resolution r = resolve(s, &call);
    Expr *converted = only ? convert_in_place(s, only, type, &r) : NULL;
    return converted ? converted : finish(s, &call, &r);
}

Expr *class_construct_default(Sema *s, const Type *type, Span span, bool *is_user_provided) {
    Call call = constructors_for(s, type, (ArgumentVec){0}, span);
    Resolution r = resolve(s, &call);
    Expr *value = finish(s, &call, &r);
    if (!r.best || node_is_poison(value))
        return value;
    const FunctionSource *chosen = r.best->function->source;
    *is_user_provided = !chosen->is_defaulted || chosen->method.is_user_provided;
    return chosen->method.is_trivial ? NULL : value;
}

Expr *class_copy(Sema *s, Expr *place, const Type *type) {
    Record *record = type->record;
    if (place->type->record != record)
        class_check_base_access(s, record, place->type->record, place->span);
    if (!record->needs_copying && (place->type->record == record || !record->has_constructor))
        return node_load(s, class_to_base(s, place, record));

    ArgumentVec arguments = {0};
    VEC_PUSH(s->arena, &arguments, argument_of(place));
    Call call = constructors_for(s, type, arguments, place->span);
    call.refuses_explicit = true;
    call.is_conversion = true;
    Resolution r = resolve(s, &call);
    return resolve_finish(s, &call, &r);
}

/* ---- From a list in braces ---- */

/* Whether the list as a whole can be the `std::initializer_list` of one of the constructors. */
static bool keep_list_constructors(Sema *s, Call *call) {
    SymbolVec kept = {0};
    Resolution r = resolve(s, call);
    for (size_t i = 0; i < r.all.count; i++) {
        const Candidate *candidate = &r.all.items[i];
        if (!candidate->problem && candidate->matches[0].makes_initializer_list)
            VEC_PUSH(s->arena, &kept, call->candidates.items[i]);
    }
    call->candidates = kept;
    return kept.count > 0;
}

static bool has_default_constructor(Sema *s, const Call *call) {
    bool is_ambiguous = false;
    return overload_choose(s, call, &is_ambiguous) != NULL;
}

/* A constructor that takes a std::initializer_list comes before all others, but for `{}` and a default constructor. */
Call class_list_constructors(Sema *s, const Type *type, Argument list) {
    Call by_items = constructors_for(s, type, list.items, list.span);
    by_items.is_list = true;
    if (list.items.count == 0 && has_default_constructor(s, &by_items))
        return by_items;

    Call as_whole = by_items;
    as_whole.arguments = (ArgumentVec){0};
    as_whole.is_conversion = true; // so that only an initializer_list can take it
    VEC_PUSH(s->arena, &as_whole.arguments, list);
    return keep_list_constructors(s, &as_whole) ? as_whole : by_items;
}

Expr *class_construct_from_list(Sema *s, const Type *type, Argument list, bool is_direct) {
    Call call = class_list_constructors(s, type, list);
    Expr *only = argument_only_value(list);
    if (only && !call.is_conversion && only->type->record == type->record && !only->is_place)
        return only;

    Resolution r = resolve(s, &call);
    Expr *converted = only && is_direct && !call.is_conversion ? convert_in_place(s, only, type, &r) : NULL;
    if (converted)
        return converted;
    // [over.match.list]: after `=`, an explicit constructor takes part in the choice, but may not be chosen.
    if (r.best && !r.rival && !is_direct && r.best->function->source->is_explicit)
        return node_error(s, list.span, "cannot call '%s' with these braces: it is explicit", call.name);
    return finish(s, &call, &r);
}

/* ---- Inherited constructors ---- */

/* [class.inhctor.init]: the base is made by its own constructor, and the rest as if by a defaulted one. */
static Function *inherited_constructor(Sema *s, Record *derived, Function *constructor) {
    if (constructor->source->home->record == derived)
        return constructor;

    Function *target = NULL;
    for (size_t i = 0; i < derived->bases.count && !target; i++) {
        const Base *base = &derived->bases.items[i];
        if (base->inherits_constructors && class_is_same_or_base(constructor->source->home->record, base->type))
            target = inherited_constructor(s, base->type->record, constructor);
    }

    FunctionVec *known = &derived->as_class->inherited_constructors;
    for (size_t i = 0; i < known->count; i++)
        if (known->items[i]->source->method.target == target)
            return known->items[i];
    Function *made = members_synthesize(s, derived, METHOD_INHERITED_CONSTRUCTOR, CONSTRUCTOR_NAME, constructor->type);
    made->source->method.target = target;
    VEC_PUSH(s->arena, known, made);
    return made;
}

Expr *class_inherit_constructor(Sema *s, Record *derived, Function *constructor, Expr *made) {
    Expr *e = node_new(s, EXPR_CONSTRUCT, derived->type, made->span);
    e->function = inherited_constructor(s, derived, constructor);
    if (made->kind == EXPR_CONSTRUCT) // and not a trivial default constructor, which has left no call
        e->arguments = made->arguments;
    function_use(s, e->function, e->span);
    return e;
}

/* ---- Abstract classes ---- */

bool class_check_concrete(Sema *s, const Type *type, Span span) {
    const Record *record = type_element(type)->record;
    if (!record || !type_is_complete(record->type))
        return true;
    if (record->as_class->declares_host_pure) {
        sema_error(s, span, "cannot make an object of the abstract class '%s'", sema_spell(s, record->type));
        return false;
    }
    const Function *pure = record->as_class->pure;
    if (!pure)
        return true;
    sema_error(s, span, "cannot make an object of the abstract class '%s', in which '%s' is pure virtual",
               sema_spell(s, record->type), pure->source_name);
    sema_note(s, pure->span, "'%s' is declared here", pure->source_name);
    return false;
}
