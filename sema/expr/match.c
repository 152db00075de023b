/* Which implicit conversions exist. Any number converts to any other. A pointer is choosier, since what it points to
 * stays as it is: it may gain a `const`, or forget its type and become a `void *`. */
#include "sema/expr/match.h"

#include "sema/cxx/cxx.h"
#include "sema/expr/convert.h"
#include "sema/node.h"

static Match ranked(Rank rank) {
    return (Match){.rank = rank};
}

/* ---- Pointers ---- */

bool match_is_null_constant(const Expr *e) {
    if (e->type->kind == TYPE_NULLPTR)
        return true;
    return e->is_literal && e->integer == 0;
}

/* [conv.qual]: `int **` becomes `const int *const *`, but not `const int **`. Through that, one could store the
 * address of a const int in an `int *`. So a level may gain a qualifier only if all the levels above it are const. */
bool match_adds_qualifiers(const Type *from, const Type *to) {
    bool may_gain = true;
    for (;;) {
        bool loses = !type_has_qualifiers_of(to, from);
        bool gains = !type_has_qualifiers_of(from, to);
        if (loses || (gains && !may_gain))
            return false;
        if (!type_is_pointer(from) || !type_is_pointer(to))
            return type_equal_unqualified(from, to);
        if (!(to->qualifiers & QUALIFIER_CONST))
            may_gain = false;
        from = from->base;
        to = to->base;
    }
}

static bool is_derived_from(const Type *derived, const Type *base) {
    return derived->record && base->record && class_is_base_of(base->record, derived->record);
}

/* C++ forbids it, but nvcc lets an `int **` by as a `const int **`. */
static bool is_tolerated(const Type *from, const Type *to) {
    if (!type_is_pointer(from) || !type_is_pointer(to))
        return false;
    return type_has_qualifiers_of(to, from) && match_adds_qualifiers(from->base, to->base);
}

/* `e` points to a `from`, and a pointer to `to` is wanted. */
static Match match_pointer(const Expr *e, const Type *from, const Type *to) {
    if (match_adds_qualifiers(from, to))
        return (Match){.rank = RANK_EXACT, .pointee = to};
    if (node_is_string(e) && to->kind == TYPE_CHAR) // as in C: `char *p = "text";`
        return (Match){.rank = RANK_EXACT, .drops_const = true};

    bool forgets_type = to->kind == TYPE_VOID && from->kind != TYPE_FUNCTION;
    if ((forgets_type || is_derived_from(from, to)) && type_has_qualifiers_of(to, from))
        return (Match){.rank = RANK_CONVERSION, .derived = from->record, .base = to->record, .pointee = to};
    if (is_tolerated(from, to))
        return (Match){.rank = RANK_CONVERSION, .is_tolerated = true};
    return ranked(RANK_NONE);
}

/* ---- Values ---- */

static Rank rank_numbers(const Type *from, const Type *to) {
    if (!type_is_arithmetic(from) || !type_is_arithmetic(to) || to->kind == TYPE_ENUM)
        return RANK_NONE;
    if (from->kind == TYPE_ENUM && from->enumeration->is_fixed && from->base->kind == to->kind)
        return RANK_UNDERLYING;
    if (convert_promoted_kind(from) == to->kind)
        return RANK_PROMOTION;
    if (from->kind == TYPE_FLOAT && to->kind == TYPE_DOUBLE)
        return RANK_PROMOTION;
    return RANK_CONVERSION;
}

/* [conv]: the standard conversions, which are C's. */
static Match match_standard(const Expr *e, const Type *to) {
    const Type *from = e->type;
    if (from->kind == TYPE_POINTER || from->kind == TYPE_ARRAY) {
        if (type_is_pointer(to))
            return match_pointer(e, from->base, to->base);
        if (to->kind == TYPE_BOOL)
            return (Match){.rank = RANK_CONVERSION, .pointer_to_bool = true};
        return ranked(RANK_NONE);
    }
    if (type_equal_unqualified(from, to) && from->kind != TYPE_VOID)
        return ranked(RANK_EXACT);
    if (is_derived_from(from, to))
        return (Match){.rank = RANK_CONVERSION, .derived = from->record, .base = to->record};
    if (type_is_pointer(to) || to->kind == TYPE_NULLPTR)
        return ranked(match_is_null_constant(e) ? RANK_CONVERSION : RANK_NONE);
    return ranked(rank_numbers(from, to));
}

/* ---- References ---- */

bool match_is_reference_related(const Type *referent, const Type *type) {
    return type_equal_unqualified(type, referent) || is_derived_from(type, referent);
}

bool match_is_built_in_variable(const Expr *e) {
    return e->is_name && (e->kind == EXPR_SPECIAL || e->kind == EXPR_AGGREGATE);
}

bool match_takes_rvalue(const Type *reference) {
    unsigned qualifiers = type_qualifiers(reference->base) & (QUALIFIER_CONST | QUALIFIER_VOLATILE);
    return reference->is_rvalue || qualifiers == QUALIFIER_CONST;
}

/* A `T &` takes only an lvalue, a `T &&` only an rvalue, and a `const T &` either. */
static Match match_related(const Expr *e, const Type *reference) {
    const Type *referent = reference->base;
    bool is_lvalue = node_is_lvalue(e);
    bool has_no_address = !is_lvalue || node_bit_field(e);
    bool is_refused = (is_lvalue && reference->is_rvalue) || (has_no_address && !match_takes_rvalue(reference));
    is_refused |= reference->is_rvalue && match_is_built_in_variable(e);
    if (is_refused || !type_has_qualifiers_of(referent, e->type))
        return ranked(RANK_NONE);
    if (type_is_pointer(referent)) // so that it compares with a `const T *`, which adds a qualifier
        return (Match){.rank = RANK_EXACT, .pointee = referent->base};
    if (referent->kind == TYPE_ARRAY) // likewise
        return (Match){.rank = RANK_EXACT, .pointee = e->type->base};
    if (e->type->record == referent->record)
        return ranked(RANK_EXACT);
    return (Match){.rank = RANK_CONVERSION, .derived = e->type->record, .base = referent->record};
}

/* A conversion function may give just what the reference can refer to. An lvalue is tried first. */
static Match match_through_function(Sema *s, Expr *e, const Type *reference) {
    Match match = ranked(RANK_NONE);
    if (!reference->is_rvalue)
        match = overload_match_result(s, e, reference, true, false);
    if (match.rank == RANK_NONE && match_takes_rvalue(reference))
        match = overload_match_result(s, e, reference, false, false);
    return match;
}

static Match match_temporary(Sema *s, Expr *e, const Type *reference, bool allow_user) {
    if (!match_takes_rvalue(reference))
        return ranked(RANK_NONE);
    Match match = match_conversion(s, e, reference->base, allow_user);
    const Type *result = match.through ? match.through->type->base : NULL;
    if (result && result->kind == TYPE_REFERENCE && match_is_reference_related(reference->base, result->base))
        return ranked(RANK_NONE); // no copy is made just so that a `&&` can have an lvalue
    match.makes_temporary = true;
    return match;
}

/* [dcl.init.ref]p5 */
static Match match_reference(Sema *s, Expr *e, const Type *reference, bool allow_user) {
    const Type *referent = reference->base;
    Match match = ranked(RANK_NONE);
    if (referent->kind == TYPE_FUNCTION) {
        if (e->is_designator && type_equal(e->type->base, referent))
            match = ranked(RANK_EXACT);
    } else if (match_is_reference_related(referent, e->type)) {
        match = match_related(e, reference);
    } else {
        if (e->type->kind == TYPE_RECORD && allow_user)
            match = match_through_function(s, e, reference);
        if (match.rank == RANK_NONE)
            match = match_temporary(s, e, reference, allow_user);
    }
    match.referent = referent;
    match.binds_rvalue = reference->is_rvalue;
    return match;
}

Match match_conversion(Sema *s, Expr *e, const Type *type, bool allow_user) {
    if (type->kind == TYPE_REFERENCE)
        return match_reference(s, e, type, allow_user);
    Match match = match_standard(e, type);
    if (match.is_tolerated && sema_is_trying(s))
        return ranked(RANK_NONE);
    bool has_record = e->type->kind == TYPE_RECORD || type->kind == TYPE_RECORD;
    if (match.rank == RANK_NONE && has_record && allow_user)
        return overload_match_user(s, e, type, false);
    return match;
}
