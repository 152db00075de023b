/* Asking the evaluator for constants, and turning its answers into nodes, data and messages. */
#include "sema/constant/constant.h"

#include "sema/constant/evaluate.h"
#include "sema/expr/convert.h"
#include "sema/expr/expr.h"
#include "sema/node.h"

enum { LARGE_BYTES = 64 * 1024 };

static void report(const Machine *m, const Expr *e, const char *what) {
    Sema *s = m->s;
    if (m->is_silent)
        sema_fail_silently(s);
    else if (m->is_past_limit)
        sema_limit(s, e->span, "%s %s", what, m->problem);
    else
        sema_error(s, e->span, "%s must be a constant, but %s", what, m->problem);
}

static bool outlives_evaluation(Machine *m, Value pointer, Span span) {
    const Variable *target = pointer.object ? pointer.object->variable : NULL;
    if (pointer.object && (!target || target->space == SPACE_LOCAL || target->space == SPACE_SHARED))
        machine_fail(m, span, "it holds an address that is only known at run time");
    return !m->problem;
}

static Expr *literal(Machine *m, Value value, const Expr *e) {
    Sema *s = m->s;
    const Type *type = type_unqualified(s->c, e->type);
    if (m->problem || !outlives_evaluation(m, value, e->span))
        return NULL;
    if (type_is_floating(type))
        return node_floating(s, type, value.real, e->span);
    if (!value.object && !value.function)
        return node_integer(s, type, value.bits, e->span);
    if (value.function) {
        Expr *address = node_new(s, EXPR_FUNCTION, type, e->span);
        address->function = value.function;
        return address;
    }
    Expr *start = node_address(s, node_variable(s, value.object->variable, e->span));
    const Type *bytes = type_pointer(s->c, type_basic(TYPE_CHAR));
    Expr *offset = node_integer(s, type_basic(TYPE_LONG), value.bits, e->span);
    return convert_scalar(s, node_binary(s, BINARY_POINTER_ADD, bytes, convert_scalar(s, start, bytes), offset), type);
}

static Expr *fold(Sema *s, const Expr *e, const char *what) {
    Machine m = {.s = s};
    if (!type_is_scalar(e->type) || e->is_place)
        machine_fail(&m, e->span, "it is not a number or a pointer");
    Expr *result = literal(&m, evaluate(&m, e), e);
    if (!result && what)
        report(&m, e, what);
    arena_release(&m.scratch);
    return result;
}

Expr *constant_fold(Sema *s, const Expr *e) {
    return fold(s, e, NULL);
}

Expr *constant_require(Sema *s, const Expr *e, const char *what) {
    Expr *result = node_is_poison(e) ? NULL : fold(s, e, what);
    return result ? result : node_poison(s, e->span);
}

Expr *constant_integer(Sema *s, const AstExpr *ast, const char *what) {
    Expr *value = convert_to_integer(s, expr_check(s, ast));
    if (!node_is_poison(value) && !type_is_integer(value->type))
        return node_error(s, ast->span, "%s must be an integer, not '%s'", what, sema_spell(s, value->type));
    return constant_require(s, value, what);
}

Expr *constant_condition(Sema *s, const AstExpr *ast, const char *what) {
    return constant_require(s, convert_to_bool(s, expr_check(s, ast)), what);
}

const StaticData *constant_data(Sema *s, const Expr *e, const char *what) {
    Machine m = {.s = s};
    Value place = machine_allocate(&m, type_size(e->type));
    evaluate_into(&m, e, place);
    for (size_t i = 0; !m.problem && i < place.object->pointers.count; i++)
        outlives_evaluation(&m, place.object->pointers.items[i].value, e->span);
    StaticData *data = m.problem ? NULL : arena_alloc(s->arena, sizeof *data);
    if (data)
        data->bytes = arena_copy(s->arena, place.object->bytes, place.object->size);
    for (size_t i = 0; data && i < place.object->pointers.count; i++) {
        Stored stored = place.object->pointers.items[i];
        Variable *target = stored.value.object ? stored.value.object->variable : NULL;
        VEC_PUSH(s->arena, &data->relocations,
                 (Relocation){stored.offset, target, stored.value.function, (int64_t)stored.value.bits});
    }
    if (!data && what)
        report(&m, e, what);
    arena_release(&m.scratch);
    return data;
}

bool constant_is_large_and_zero(Sema *s, const Expr *e) {
    if (e->kind != EXPR_AGGREGATE || type_size(e->type) <= LARGE_BYTES)
        return false;
    for (size_t i = 0; i < e->aggregate.parts.count; i++) {
        const StaticData *part = constant_data(s, e->aggregate.parts.items[i].value, NULL);
        if (!part || part->relocations.count)
            return false;
        for (uint64_t byte = 0; byte < type_size(e->aggregate.parts.items[i].value->type); byte++)
            if (part->bytes[byte])
                return false;
    }
    return true;
}
