/* [over.built] imagines a function for every form of a built-in operator: `long operator+(int, long)`,
 * `T &operator[](T *, ptrdiff_t)` for every T, and so on without end. Only those can win whose parameters are what an
 * operand is or converts to, so only those are made. */
#include "sema/cxx/overload/builtin.h"

#include "sema/expr/convert.h"
#include "sema/node.h"

/* The pairs of types that an operator takes. */
typedef enum Takes {
    TAKES_NUMBERS = 1 << 0,
    TAKES_INTEGERS = 1 << 1,
    TAKES_BOOLS = 1 << 2,
    TAKES_OFFSET = 1 << 3,          // a pointer and an integer
    TAKES_REVERSED_OFFSET = 1 << 4, // an integer and a pointer
    TAKES_POINTERS = 1 << 5,
    TAKES_ENUMS = 1 << 6,
    TAKES_PLACE = 1 << 7, // it stores to its left operand
    TAKES_COMPARABLE = TAKES_NUMBERS | TAKES_POINTERS | TAKES_ENUMS,
} Takes;

typedef struct Form {
    const char *spelling;
    unsigned unary, binary; // sets of Takes
} Form;

static const Form forms[] = {
    {"+", TAKES_NUMBERS | TAKES_POINTERS, TAKES_NUMBERS | TAKES_OFFSET | TAKES_REVERSED_OFFSET},
    {"-", TAKES_NUMBERS, TAKES_NUMBERS | TAKES_OFFSET | TAKES_POINTERS},
    {"*", TAKES_POINTERS, TAKES_NUMBERS},
    {"/", 0, TAKES_NUMBERS},
    {"%", 0, TAKES_INTEGERS},
    {"&", 0, TAKES_INTEGERS},
    {"|", 0, TAKES_INTEGERS},
    {"^", 0, TAKES_INTEGERS},
    {"<<", 0, TAKES_INTEGERS},
    {">>", 0, TAKES_INTEGERS},
    {"~", TAKES_INTEGERS, 0},
    {"==", 0, TAKES_COMPARABLE},
    {"!=", 0, TAKES_COMPARABLE},
    {"<", 0, TAKES_COMPARABLE},
    {"<=", 0, TAKES_COMPARABLE},
    {">", 0, TAKES_COMPARABLE},
    {">=", 0, TAKES_COMPARABLE},
    {"!", TAKES_BOOLS, 0},
    {"&&", 0, TAKES_BOOLS},
    {"||", 0, TAKES_BOOLS},
    {"[]", 0, TAKES_OFFSET | TAKES_REVERSED_OFFSET},
    {"++", TAKES_PLACE | TAKES_NUMBERS | TAKES_POINTERS, TAKES_PLACE | TAKES_NUMBERS | TAKES_OFFSET},
    {"--", TAKES_PLACE | TAKES_NUMBERS | TAKES_POINTERS, TAKES_PLACE | TAKES_NUMBERS | TAKES_OFFSET},
    {"+=", 0, TAKES_PLACE | TAKES_NUMBERS | TAKES_OFFSET},
    {"-=", 0, TAKES_PLACE | TAKES_NUMBERS | TAKES_OFFSET},
    {"*=", 0, TAKES_PLACE | TAKES_NUMBERS},
    {"/=", 0, TAKES_PLACE | TAKES_NUMBERS},
    {"%=", 0, TAKES_PLACE | TAKES_INTEGERS},
    {"&=", 0, TAKES_PLACE | TAKES_INTEGERS},
    {"|=", 0, TAKES_PLACE | TAKES_INTEGERS},
    {"^=", 0, TAKES_PLACE | TAKES_INTEGERS},
    {"<<=", 0, TAKES_PLACE | TAKES_INTEGERS},
    {">>=", 0, TAKES_PLACE | TAKES_INTEGERS},
};

static Form form_of(const char *spelling) {
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (strcmp(forms[i].spelling, spelling) == 0)
            return forms[i];
    return (Form){.spelling = spelling}; // `=`, `,` and `->` convert nothing
}

bool builtin_is_assignment(const char *spelling) {
    Form form = form_of(spelling);
    return strcmp(spelling, "=") == 0 || ((form.binary & TAKES_PLACE) && !form.unary);
}

/* ---- What an operand may become ---- */

static void add_type(Sema *s, TypeVec *types, const Type *type) {
    for (size_t i = 0; i < types->count; i++)
        if (type_equal(types->items[i], type))
            return;
    VEC_PUSH(s->arena, types, type);
}

/* Adds the parameter types that suit a value of `type` best. */
static void add_value_types(Sema *s, TypeVec *types, const Type *type, unsigned takes) {
    if (type->kind == TYPE_REFERENCE)
        type = type->base;
    if (type->kind == TYPE_ARRAY)
        type = type_pointer(s->c, type->base);
    if (type_is_pointer(type) || (type->kind == TYPE_ENUM && (takes & TAKES_ENUMS)))
        add_type(s, types, type_unqualified(s->c, type));
    if (type_is_arithmetic(type))
        add_type(s, types, type_basic(convert_promoted_kind(type)));
}

static TypeVec value_types(Sema *s, const Expr *operand, unsigned takes) {
    TypeVec types = {0};
    if (operand->type->kind != TYPE_RECORD) {
        add_value_types(s, &types, operand->type, takes);
        return types;
    }
    TypeVec results = overload_conversion_results(s, operand);
    for (size_t i = 0; i < results.count; i++)
        add_value_types(s, &types, results.items[i], takes);
    return types;
}

/* The references through which the operator could store. */
static TypeVec place_types(Sema *s, const Expr *operand) {
    TypeVec types = {0};
    if (operand->type->kind != TYPE_RECORD) {
        if (operand->type->kind != TYPE_ENUM)
            add_type(s, &types, type_reference(s->c, operand->type, false));
        return types;
    }
    TypeVec results = overload_conversion_results(s, operand);
    for (size_t i = 0; i < results.count; i++) {
        const Type *result = results.items[i];
        if (result->kind == TYPE_REFERENCE && !result->is_rvalue && !(result->base->qualifiers & QUALIFIER_CONST))
            add_type(s, &types, result);
    }
    return types;
}

/* ---- The candidates ---- */

static Match match_operand(Sema *s, Expr *operand, const Type *type) {
    if (type->kind == TYPE_BOOL && operand->type->kind == TYPE_RECORD) // as a condition, so it may be explicit
        return overload_match_user(s, operand, type, true);
    if (type->kind == TYPE_REFERENCE && operand->type->kind != TYPE_RECORD) // even a bit-field
        return (Match){.rank = RANK_EXACT};
    return match_conversion(s, operand, type, true);
}

/* `right` is ignored for a unary operator. */
static void add_candidate(Sema *s, const Call *call, const Type *left, const Type *right, Resolution *r) {
    for (size_t i = 0; i < r->all.count; i++) {
        const Candidate *known = &r->all.items[i];
        if (!known->symbol && type_equal(known->operands[0], left) && type_equal(known->operands[1], right))
            return;
    }
    Candidate candidate = {.operands = {left, right}};
    candidate.matches = arena_alloc_array(s->arena, call->arguments.count, sizeof *candidate.matches);
    for (size_t i = 0; i < call->arguments.count && i < COUNT_OF(candidate.operands); i++) {
        candidate.matches[i] = match_operand(s, call->arguments.items[i].value, candidate.operands[i]);
        if (candidate.matches[i].rank == RANK_NONE)
            return;
    }
    VEC_PUSH(s->arena, &r->all, candidate);
}

static bool is_number(const Type *type) {
    return type_is_arithmetic(type) && type->kind != TYPE_ENUM;
}

static bool is_taken_number(const Type *type, unsigned takes) {
    if (!is_number(type))
        return false;
    return (takes & TAKES_NUMBERS) || ((takes & TAKES_INTEGERS) && type_is_integer(type));
}

static bool is_taken_as_it_is(const Type *type, unsigned takes) {
    if (type->kind == TYPE_ENUM)
        return (takes & TAKES_ENUMS) != 0;
    return type_is_pointer(type) && (takes & TAKES_POINTERS);
}

static void add_unary(Sema *s, const Call *call, TypeVec types, unsigned takes, Resolution *r) {
    for (size_t i = 0; i < types.count; i++) {
        const Type *value = type_without_reference(types.items[i]);
        if (is_taken_number(value, takes) || is_taken_as_it_is(value, takes))
            add_candidate(s, call, types.items[i], types.items[i], r);
    }
}

/* The forms that start from one of the left operand's types. */
static void add_from_left(Sema *s, const Call *call, const Type *left, TypeVec rights, unsigned takes, Resolution *r) {
    const Type *value = type_without_reference(left);
    if (is_taken_as_it_is(value, takes))
        add_candidate(s, call, left, left, r);
    if (type_is_pointer(value) && (takes & TAKES_OFFSET))
        add_candidate(s, call, left, type_basic(TYPE_LONG), r);
    for (size_t i = 0; i < rights.count; i++)
        if (is_taken_number(value, takes) && is_taken_number(rights.items[i], takes))
            add_candidate(s, call, left, rights.items[i], r);
}

static void add_from_right(Sema *s, const Call *call, const Type *right, unsigned takes, Resolution *r) {
    if (is_taken_as_it_is(right, takes))
        add_candidate(s, call, right, right, r);
    if (type_is_pointer(right) && (takes & TAKES_REVERSED_OFFSET))
        add_candidate(s, call, type_basic(TYPE_LONG), right, r);
}

void builtin_add_candidates(Sema *s, const Call *call, const char *spelling, Resolution *r) {
    bool is_unary = call->arguments.count == 1;
    unsigned takes = is_unary ? form_of(spelling).unary : form_of(spelling).binary;
    if (takes == 0)
        return;
    if (takes & TAKES_BOOLS) {
        add_candidate(s, call, type_basic(TYPE_BOOL), type_basic(TYPE_BOOL), r);
        return;
    }

    const Expr *lhs = call->arguments.items[0].value;
    TypeVec lefts = takes & TAKES_PLACE ? place_types(s, lhs) : value_types(s, lhs, takes);
    if (is_unary) {
        add_unary(s, call, lefts, takes, r);
        return;
    }
    TypeVec rights = value_types(s, call->arguments.items[1].value, takes);
    for (size_t i = 0; i < lefts.count; i++)
        add_from_left(s, call, lefts.items[i], rights, takes, r);
    for (size_t i = 0; i < rights.count; i++)
        add_from_right(s, call, rights.items[i], takes, r);
}
