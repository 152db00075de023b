/* Partial ordering of function templates ([temp.func.order]). One is at least as specialised as another if the other
 * could be deduced from its parameters, whatever those stand for: `f(T)` takes a `U *`, but `f(T *)` takes no `U`. */
#include "sema/cxx/template/internal.h"
#include "sema/decl/function.h"

static bool is_method(const Template *pattern) {
    return pattern->prototype->source->role == ROLE_METHOD;
}

static bool is_pack(const Type *type) {
    return dependent_is(type, DEPENDENT_EXPANSION);
}

static bool ends_in_pack(TypeVec types) {
    return types.count > 0 && is_pack(types.items[types.count - 1]);
}

/* The types to compare. Against a free operator, a method's object counts as its first parameter. */
static TypeVec types_of(Sema *s, const Template *pattern, const Template *rival, size_t count) {
    const Function *function = pattern->prototype;
    TypeVec types = {0};
    if (strcmp(function->name, CONVERSION_NAME) == 0) {
        VEC_PUSH(s->arena, &types, function->type->base);
        return types;
    }
    if (is_method(pattern) && !rival->home->record) {
        const Type *object = type_qualified(s->c, pattern->home->record->type, function->source->self_qualifiers);
        VEC_PUSH(s->arena, &types, type_reference(s->c, object, false));
    }
    VEC_APPEND(s->arena, &types, &function->type->parameters);
    if (types.count > count) // the rest have defaults, or are an empty pack
        types.count = count;
    return types;
}

static const Type *without_pack(const Type *type) {
    return is_pack(type) ? type->base : type;
}

/* [temp.deduct.partial]p5-7: references and their qualifiers do not count. */
static const Type *bare(Sema *s, const Type *type) {
    const Type *element = without_pack(type);
    if (element->kind == TYPE_REFERENCE)
        element = element->base;
    element = type_unqualified(s->c, element);
    return is_pack(type) ? pack_type(s, element) : element;
}

static bool deduces(Sema *s, const Template *general, TypeVec patterns, TypeVec types) {
    TypeVec bare_patterns = {0};
    TypeVec bare_types = {0};
    for (size_t i = 0; i < patterns.count; i++)
        VEC_PUSH(s->arena, &bare_patterns, bare(s, patterns.items[i]));
    for (size_t i = 0; i < types.count; i++)
        VEC_PUSH(s->arena, &bare_types, bare(s, types.items[i]));

    Deduction d = match_start(s, general, (TemplateArgumentVec){0});
    match_types(&d, bare_patterns, bare_types);
    return !d.problem;
}

static bool deduces_one(Sema *s, const Template *general, const Type *pattern, const Type *type) {
    return deduces(s, general, (TypeVec){&pattern, 1, 1}, (TypeVec){&type, 1, 1});
}

/* [temp.deduct.partial]p9: of two references to the same pattern, `T &` is more specialised than `T &&`, and
 * `const T &` than `T &`. Whether `loser`, a parameter of `a`, is beaten so by `winner`, a parameter of `b`. */
static bool loses_tie(Sema *s, const Template *a, const Type *loser, const Template *b, const Type *winner) {
    loser = without_pack(loser);
    winner = without_pack(winner);
    if (loser->kind != TYPE_REFERENCE || winner->kind != TYPE_REFERENCE)
        return false;
    if (!deduces_one(s, a, loser, winner) || !deduces_one(s, b, winner, loser))
        return false;
    if (loser->is_rvalue != winner->is_rvalue)
        return loser->is_rvalue;
    return type_has_qualifiers_of(winner->base, loser->base) && !type_has_qualifiers_of(loser->base, winner->base);
}

static bool is_at_least_as_special(Sema *s, const Template *a, const Template *b, size_t count) {
    TypeVec ours = types_of(s, a, b, count);
    TypeVec theirs = types_of(s, b, a, count);

    for (size_t i = 0; i < ours.count && i < theirs.count; i++)
        if (loses_tie(s, a, ours.items[i], b, theirs.items[i]))
            return false;
    return deduces(s, b, theirs, ours);
}

bool deduce_is_more_special(Sema *s, const Template *a, const Template *b, size_t count) {
    if (!is_at_least_as_special(s, a, b, count))
        return false;
    if (!is_at_least_as_special(s, b, a, count))
        return true;

    // [temp.deduct.partial]p11: `f(T)` beats `f(T, Rest...)`, and so does `f(T, U, Rest...)`.
    TypeVec ours = a->prototype->type->parameters;
    TypeVec theirs = b->prototype->type->parameters;
    return ends_in_pack(theirs) && (!ends_in_pack(ours) || ours.count > theirs.count);
}
