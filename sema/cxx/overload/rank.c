/* [over.ics.rank]: which of two conversions of one argument is the better. Every choice in C++ comes down to this one
 * routine, whether the conversions are standard ones, references, conversion functions or braces.
 *
 * The rules are tried in turn, and the first that tells the two apart decides. */
#include "sema/cxx/class.h"
#include "sema/cxx/overload/internal.h"

typedef int Rule(Match a, Match b);

/* -1 if only the first holds, 1 if only the second does, and otherwise 0. */
static int prefer(bool first, bool second) {
    return (int)second - (int)first;
}

static int prefer_lower(Rank a, Rank b) {
    return prefer(a < b, b < a);
}

/* p4.1: a pointer goes to a `void *` sooner than to a bool. */
static int by_keeping_pointer(Match a, Match b) {
    return prefer(!a.pointer_to_bool, !b.pointer_to_bool);
}

/* p4.3 and p4.4: the nearer of two bases is better, and any base is better than `void *`. */
static int by_distance(Match a, Match b) {
    if (!a.derived || !b.derived)
        return 0;
    if (a.base == b.base) // two conversion functions, whose results go to one type
        return prefer(class_is_base_of(a.derived, b.derived), class_is_base_of(b.derived, a.derived));
    if (!a.base || !b.base)
        return prefer(a.base != NULL, b.base != NULL);
    return prefer(class_is_base_of(b.base, a.base), class_is_base_of(a.base, b.base));
}

static int prefer_fewer_qualifiers(const Type *a, const Type *b) {
    if (!a || !b)
        return 0;
    return prefer(match_adds_qualifiers(a, b), match_adds_qualifiers(b, a));
}

/* p3.2.5. nvcc lets a string literal be a `char *`, but only for want of a `const char *`. */
static int by_pointee(Match a, Match b) {
    if (a.drops_const != b.drops_const)
        return prefer(!a.drops_const, !b.drops_const);
    return prefer_fewer_qualifiers(a.pointee, b.pointee);
}

/* p3.2.3: an rvalue goes to a `T &&` sooner than to a `const T &`. This is what makes a move of a copy. */
static int by_reference_kind(Match a, Match b) {
    if (!a.referent || !b.referent || a.takes_any_category || b.takes_any_category)
        return 0;
    if (a.referent->kind == TYPE_FUNCTION) // p3.2.4: a function is always an lvalue
        return prefer(!a.binds_rvalue, !b.binds_rvalue);
    return prefer(a.binds_rvalue, b.binds_rvalue);
}

/* p3.2.6: `T &` is better than `const T &`. */
static int by_referent(Match a, Match b) {
    return prefer_fewer_qualifiers(a.referent, b.referent);
}

static int compare_standard(Match a, Match b) {
    static Rule *const rules[] = {by_keeping_pointer, by_distance, by_pointee, by_reference_kind, by_referent};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        int order = rules[i](a, b);
        if (order != 0)
            return order;
    }
    return 0;
}

/* p3.3: two user-defined conversions can be compared only if they go the same way, and then by what follows. */
static int compare_user(Match a, Match b) {
    bool go_same_way = a.through == b.through && a.aggregate == b.aggregate && (a.through || a.aggregate);
    if (!go_same_way)
        return 0;
    if (a.afterwards != b.afterwards)
        return prefer_lower(a.afterwards, b.afterwards);
    return compare_standard(a, b);
}

int rank_compare(Match a, Match b) {
    // p3.1: for a list, std::initializer_list beats everything, and a shorter array beats a longer one.
    if (a.makes_initializer_list != b.makes_initializer_list)
        return prefer(a.makes_initializer_list, b.makes_initializer_list);
    if (a.array && b.array && a.array->length != b.array->length && type_equal(a.array->base, b.array->base))
        return prefer(a.array->length < b.array->length, b.array->length < a.array->length);

    if (a.rank != b.rank)
        return prefer_lower(a.rank, b.rank);
    if (a.rank == RANK_USER)
        return compare_user(a, b);
    return compare_standard(a, b);
}
