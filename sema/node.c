/* Constructors of the typed tree's nodes. */
#include "sema/node.h"

/* A node that may be either starts as a value. */
static bool is_always_place(ExprKind kind) {
    switch (kind) {
    case EXPR_VARIABLE:
    case EXPR_DEREFERENCE:
    case EXPR_INDEX:
    case EXPR_FIELD:
    case EXPR_INITIALIZE:
    case EXPR_TEMPORARY: return true;
    case EXPR_INTEGER:
    case EXPR_FLOATING:
    case EXPR_SPECIAL:
    case EXPR_FUNCTION:
    case EXPR_LOAD:
    case EXPR_ADDRESS:
    case EXPR_CONVERT:
    case EXPR_UNARY:
    case EXPR_BINARY:
    case EXPR_LOGICAL_AND:
    case EXPR_LOGICAL_OR:
    case EXPR_AGGREGATE:
    case EXPR_CALL:
    case EXPR_CONSTRUCT:
    case EXPR_ASM:
    case EXPR_BUILTIN:
    case EXPR_PRINTF:
    case EXPR_OLD:
    case EXPR_OPERAND:
    case EXPR_ASSIGN:
    case EXPR_UPDATE:
    case EXPR_CONDITIONAL:
    case EXPR_COMMA:
    case EXPR_LET:
    case EXPR_BOUND:
    case EXPR_REPEAT:
    case EXPR_CLEANUP:
    case EXPR_POISON: return false;
    }
    UNREACHABLE();
}

Expr *node_new(Sema *s, ExprKind kind, const Type *type, Span span) {
    Expr *e = arena_alloc(s->arena, sizeof *e);
    e->kind = type_is_poison(type) ? EXPR_POISON : kind;
    e->is_place = is_always_place(e->kind);
    e->type = type;
    e->span = span;
    if (e->kind == EXPR_POISON)
        sema_fail_silently(s);
    return e;
}

Expr *node_copy(Sema *s, const Expr *e) {
    return arena_copy(s->arena, e, sizeof *e);
}

Stmt *node_statement(Sema *s, StmtKind kind, Span span, Expr *value) {
    Stmt *stmt = arena_alloc(s->arena, sizeof *stmt);
    stmt->kind = kind;
    stmt->span = span;
    stmt->value = value;
    return stmt;
}

Expr *node_poison(Sema *s, Span span) {
    return node_new(s, EXPR_POISON, type_basic(TYPE_POISON), span);
}

bool node_is_poison(const Expr *e) {
    return e->kind == EXPR_POISON;
}

Expr *node_error(Sema *s, Span span, const char *format, ...) {
    va_list args;
    va_start(args, format);
    sema_error(s, span, "%s", arena_vprintf(s->arena, format, args));
    va_end(args);
    return node_poison(s, span);
}

static Expr *with_operands(Sema *s, ExprKind kind, const Type *type, Span span, Expr *lhs, Expr *rhs) {
    if (node_is_poison(lhs) || (rhs && node_is_poison(rhs)))
        return node_poison(s, span);
    Expr *e = node_new(s, kind, type, span);
    e->lhs = lhs;
    e->rhs = rhs;
    return e;
}

Expr *node_integer(Sema *s, const Type *type, uint64_t value, Span span) {
    Expr *e = node_new(s, EXPR_INTEGER, type, span);
    e->integer = type_wrap(type, value);
    return e;
}

Expr *node_floating(Sema *s, const Type *type, double value, Span span) {
    Expr *e = node_new(s, EXPR_FLOATING, type, span);
    e->floating = type->kind == TYPE_FLOAT ? (double)(float)value : value;
    return e;
}

Expr *node_string(Sema *s, const char *bytes, size_t length, Span span) {
    StaticData *data = arena_alloc(s->arena, sizeof *data);
    data->bytes = (uint8_t *)arena_strndup(s->arena, bytes, length);
    Variable *literal = arena_alloc(s->arena, sizeof *literal);
    *literal = (Variable){
        .type = type_array(s->c, type_qualified(s->c, type_basic(TYPE_CHAR), QUALIFIER_CONST), length + 1),
        .span = span,
        .space = SPACE_GLOBAL,
        .alignment = 1,
        .is_read_only = true,
        .data = data,
        .constant = data,
    };
    return node_variable(s, literal, span);
}

const Type *node_held_type(Sema *s, const Type *type) {
    return type->kind == TYPE_REFERENCE ? type_pointer(s->c, type->base) : type;
}

Expr *node_follow(Sema *s, Expr *held, const Type *type) {
    if (type->kind != TYPE_REFERENCE)
        return held;
    Expr *pointer = held->is_place ? node_load(s, held) : held;
    if (type->base->kind != TYPE_FUNCTION)
        return node_dereference(s, pointer, held->span);
    Expr *function = node_copy(s, pointer); // which is no place, and so stays a pointer
    function->is_designator = true;
    return function;
}

Expr *node_follow_result(Sema *s, Expr *held, const Type *type) {
    Expr *e = node_follow(s, held, type);
    e->is_expiring = e->is_place && type->is_rvalue;
    return e;
}

bool node_is_lvalue(const Expr *e) {
    return e->is_place && !e->is_expiring;
}

/* A reference to `a[i]` must refer to an element, so unlike `&a[i]` it keeps the check of its subscript. */
Expr *node_reference_to(Sema *s, Expr *e, const Type *reference) {
    Expr *place = node_materialize(s, e);
    Expr *address = with_operands(s, EXPR_ADDRESS, node_held_type(s, reference), e->span, place, NULL);
    address->binds_reference = true;
    return address;
}

Expr *node_stand_in(Sema *s, const Type *type, Span span) {
    return node_follow_result(s, node_new(s, EXPR_OPERAND, node_held_type(s, type), span), type);
}

Expr *node_plain_value(Sema *s, const Expr *e) {
    Expr *value = node_copy(s, e);
    value->is_literal = false;
    value->is_designator = false;
    return value;
}

Expr *node_zero_literal(Sema *s, const Type *type, Span span) {
    if (!type_is_integer(type) || type->kind == TYPE_BOOL || type->kind == TYPE_ENUM)
        return NULL;
    Expr *zero = node_integer(s, type_unqualified(s->c, type), 0, span);
    zero->is_literal = true;
    return zero;
}

bool node_is_string(const Expr *e) {
    return e->kind == EXPR_VARIABLE && !e->variable->name && e->variable->is_read_only;
}

Expr *node_variable(Sema *s, Variable *variable, Span span) {
    Expr *e = node_new(s, EXPR_VARIABLE, node_held_type(s, variable->type), span);
    e->variable = variable;
    return node_follow(s, e, variable->type);
}

Expr *node_field_storage(Sema *s, Expr *record, const Field *field, Span span) {
    unsigned inherited = record->type->qualifiers & (field->is_mutable ? ~(unsigned)QUALIFIER_CONST : ~0u);
    const Type *type = type_qualified(s->c, node_held_type(s, field->type), inherited);
    Expr *place = node_materialize(s, record);
    Expr *e = with_operands(s, EXPR_FIELD, type, span, place, NULL);
    e->field = field;
    e->is_expiring = place->is_expiring;
    return e;
}

Expr *node_field(Sema *s, Expr *record, const Field *field, Span span) {
    return node_follow(s, node_field_storage(s, record, field, span), field->type);
}

Expr *node_load(Sema *s, Expr *place) {
    return with_operands(s, EXPR_LOAD, type_unqualified(s->c, place->type), place->span, place, NULL);
}

Expr *node_address(Sema *s, Expr *place) {
    const Type *type = type_pointer(s->c, place->type);
    // C11 6.5.3.2p3: `&a[i]` is `a + i`, and so may point just past the array.
    if (place->kind == EXPR_INDEX)
        return node_binary(s, BINARY_POINTER_ADD, type, place->lhs, place->rhs);
    return with_operands(s, EXPR_ADDRESS, type, place->span, place, NULL);
}

Expr *node_dereference(Sema *s, Expr *pointer, Span span) {
    return node_is_poison(pointer) ? pointer
                                   : with_operands(s, EXPR_DEREFERENCE, pointer->type->base, span, pointer, NULL);
}

Expr *node_index(Sema *s, Expr *pointer, Expr *index, Span span) {
    Expr *e = with_operands(s, EXPR_INDEX, pointer->type->base, span, pointer, index);
    const Expr *array = pointer->kind == EXPR_ADDRESS ? pointer->lhs : NULL;
    if (array && array->type->kind == TYPE_ARRAY && type_equal(array->type->base, pointer->type->base))
        e->subscript = (Subscript){array->type->length, array->span};
    return e;
}

Expr *node_binary(Sema *s, Binary op, const Type *type, Expr *lhs, Expr *rhs) {
    Expr *e = with_operands(s, EXPR_BINARY, type, source_join(s->c, lhs->span, rhs->span), lhs, rhs);
    e->binary = op;
    return e;
}

Expr *node_assign(Sema *s, Expr *place, Expr *value, Span span) {
    return with_operands(s, EXPR_ASSIGN, type_unqualified(s->c, place->type), span, place, value);
}

Expr *node_comma(Sema *s, Expr *first, Expr *second) {
    Expr *e = with_operands(s, EXPR_COMMA, second->type, source_join(s->c, first->span, second->span), first, second);
    e->is_place = second->is_place && !node_is_poison(e);
    e->is_expiring = second->is_expiring;
    return e;
}

Expr *node_initialize(Sema *s, Expr *place, Expr *value) {
    return with_operands(s, EXPR_INITIALIZE, place->type, value->span, place, value);
}

const Binding *node_binding(Sema *s, const Type *type) {
    Binding *binding = arena_alloc(s->arena, sizeof *binding);
    binding->type = type;
    return binding;
}

Expr *node_bound(Sema *s, const Binding *binding, Span span) {
    Expr *e = node_new(s, EXPR_BOUND, binding->type, span);
    e->binding = binding;
    return e;
}

Expr *node_let(Sema *s, const Binding *binding, Expr *value, Expr *body) {
    Expr *e = with_operands(s, EXPR_LET, body->type, body->span, value, body);
    e->binding = binding;
    e->is_place = body->is_place && !node_is_poison(e);
    e->is_expiring = body->is_expiring;
    return e;
}

Expr *node_repeat(Sema *s, const Binding *index, Expr *count, Expr *body) {
    Expr *e = with_operands(s, EXPR_REPEAT, type_basic(TYPE_VOID), body->span, count, body);
    e->binding = index;
    return e;
}

Expr *node_discard(Sema *s, Expr *e) {
    Expr *discarded = with_operands(s, EXPR_CONVERT, type_basic(TYPE_VOID), e->span, e, NULL);
    discarded->conversion = CONVERT_TO_VOID;
    return discarded;
}

Expr *node_nothing(Sema *s, Span span) {
    return node_discard(s, node_integer(s, type_basic(TYPE_INT), 0, span));
}

Expr *node_conditional(Sema *s, Expr *condition, Expr *lhs, Expr *rhs) {
    if (node_is_poison(condition))
        return condition;
    Expr *e = with_operands(s, EXPR_CONDITIONAL, lhs->type, condition->span, lhs, rhs);
    e->condition = condition;
    return e;
}

Expr *node_materialize(Sema *s, Expr *e) {
    if (e->is_place)
        return e;
    Expr *temporary = with_operands(s, EXPR_TEMPORARY, e->type, e->span, e, NULL);
    temporary->is_expiring = true;
    return temporary;
}

const Field *node_bit_field(const Expr *e) {
    if (e->kind == EXPR_LOAD || e->kind == EXPR_ASSIGN || e->kind == EXPR_UPDATE)
        return node_bit_field(e->lhs);
    if (e->kind == EXPR_COMMA)
        return node_bit_field(e->rhs);
    bool has_field = e->kind == EXPR_FIELD || e->kind == EXPR_OLD;
    return has_field && e->field && e->field->bit_width ? e->field : NULL;
}

Variable *node_root_variable(const Expr *e) {
    if (e->kind == EXPR_FIELD)
        return node_root_variable(e->lhs);
    if ((e->kind == EXPR_INDEX || e->kind == EXPR_DEREFERENCE) && e->lhs->kind == EXPR_ADDRESS)
        return node_root_variable(e->lhs->lhs);
    return e->kind == EXPR_VARIABLE ? e->variable : NULL;
}
