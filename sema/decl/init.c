/* Initializers. C has two forms, `= value` and `= {...}`, and C++ several more. Each form is a function here, which
 * looks at the type to be made and hands on: to a conversion for a scalar or a reference, to aggregate.c for the braces
 * of an array or a C struct, and through the door to C++ for a class with constructors. */
#include "sema/decl/init.h"

#include "sema/cxx/cxx.h"
#include "sema/expr/cast.h"
#include "sema/expr/convert.h"
#include "sema/node.h"

/* An array or a record whose `count` parts each start as `value`, which may be NULL. */
static Expr *repeat(Sema *s, const Type *type, Expr *value, uint64_t count, Span span) {
    if (value && node_is_poison(value))
        return value;
    Expr *e = node_new(s, EXPR_AGGREGATE, type_unqualified(s->c, type), span);
    if (value)
        VEC_PUSH(s->arena, &e->aggregate.parts, (Part){.count = count, .value = value});
    return e;
}

/* ---- With no value ---- */

/* `*is_user_provided` is left alone unless a constructor is chosen. */
static Expr *construct_elements(Sema *s, const Type *type, Span span, bool *is_user_provided) {
    const Type *element = type_element(type);
    if (element->kind != TYPE_RECORD || !type_is_complete(element) || !element->record->needs_construction)
        return NULL;
    Expr *value = class_construct_default(s, element, span, is_user_provided);
    if (!value || type == element)
        return value;
    return repeat(s, type, value, type_size(type) / type_size(element), span);
}

Expr *init_default(Sema *s, const Type *type, Span span) {
    bool is_user_provided = false;
    Expr *value = construct_elements(s, type, span, &is_user_provided);
    // [dcl.init]p7: a class with no data lacks nothing, so `const Tag tag;` is whole.
    bool is_const_record = type->kind == TYPE_RECORD && (type->qualifiers & QUALIFIER_CONST);
    if (!value && is_const_record && type_data_size(type) == 0)
        return repeat(s, type, NULL, 0, span);
    return value;
}

Expr *init_empty(Sema *s, const Type *type, Span span) {
    if (type->kind == TYPE_REFERENCE || !type_is_complete(type))
        return node_error(s, span, "'%s' needs a value", sema_spell(s, type));
    if (type_is_floating(type))
        return node_floating(s, type_unqualified(s->c, type), 0, span);
    if (!type_is_aggregate(type))
        return node_integer(s, type_unqualified(s->c, type), 0, span);

    bool is_user_provided = false;
    Expr *constructed = construct_elements(s, type, span, &is_user_provided);
    if (is_user_provided) // [dcl.init]p8: such a constructor is trusted to do it all
        return constructed;
    Expr *zeros = repeat(s, type, constructed, 1, span);
    if (!node_is_poison(zeros))
        zeros->aggregate.is_zeroed = true;
    return zeros;
}

/* ---- From braces ---- */

/* [dcl.init.list]p5: the items go into a temporary array, which lives as long as the list that points to it. */
static Expr *make_initializer_list(Sema *s, const Type *type, const Type *element, Argument list) {
    Expr *whole = repeat(s, type, NULL, 0, list.span);
    whole->aggregate.is_zeroed = true;
    if (list.items.count == 0)
        return whole;

    Expr *array = init_aggregate(s, type_array(s->c, element, list.items.count), list);
    if (node_is_poison(array))
        return array;
    const Field *fields = type->record->fields.items;
    Expr *first = node_reference_to(s, array, type_reference(s->c, fields[0].type->base, false));
    Expr *count = node_integer(s, fields[1].type, list.items.count, list.span);
    VEC_PUSH(s->arena, &whole->aggregate.parts, (Part){.offset = fields[0].offset, .count = 1, .value = first});
    VEC_PUSH(s->arena, &whole->aggregate.parts, (Part){.offset = fields[1].offset, .count = 1, .value = count});
    return whole;
}

static Expr *list_for_record(Sema *s, const Type *type, Argument list, bool is_direct) {
    Expr *only = argument_only_value(list);
    bool is_copy = only && only->type->record && class_is_same_or_base(type->record, only->type);
    if (init_is_aggregate(type))
        return is_copy ? init_from_expr(s, type, only, is_direct) : init_aggregate(s, type, list);

    const Type *element = template_list_element(s, type);
    if (element && !is_copy)
        return make_initializer_list(s, type, element, list);
    if (argument_has_designator(list))
        return node_error(s, list.span, "'%s' has a constructor, so its fields cannot be named here",
                          sema_spell(s, type));
    if (list.items.count == 0 && class_list_constructors(s, type, list).arguments.count == 0)
        return init_empty(s, type, list.span);
    return class_construct_from_list(s, type, list, is_direct);
}

static Expr *list_for_scalar(Sema *s, const Type *type, Argument list, bool is_direct) {
    if (list.items.count == 0)
        return init_empty(s, type, list.span);
    Argument item = list.items.items[0];
    if (list.items.count > 1 || item.braces || item.designator)
        return node_error(s, list.span, "'%s' takes one value, not a list", sema_spell(s, type));
    if (!item.value)
        return init_from_argument(s, type, item, "an initializer");

    if (is_direct && type->kind == TYPE_ENUM && type->enumeration->is_fixed) // `Byte{255}`
        return cast_apply(s, item.value, type, AST_CAST_STATIC, list.span);
    init_check_narrowing(s, item.value, type);
    return init_from_expr(s, type, item.value, is_direct);
}

static Expr *list_for_reference(Sema *s, const Type *type, Argument list, bool is_direct) {
    Expr *referent = argument_only_value(list);
    if (!referent || !match_is_reference_related(type->base, referent->type))
        referent = init_from_list(s, type->base, list, is_direct);
    return convert_implicitly(s, referent, type, "an initializer");
}

/* [dcl.init.list]p3 */
Expr *init_from_list(Sema *s, const Type *type, Argument list, bool is_direct) {
    if (type_is_poison(type) || !list.braces || call_has_poison(list.items))
        return node_poison(s, list.span);
    if (type->kind == TYPE_REFERENCE)
        return list_for_reference(s, type, list, is_direct);
    if (list.items.count == 1 && init_takes_string(type, list.items.items[0]))
        return init_string(s, type, list.items.items[0].value);
    if (type->kind == TYPE_ARRAY)
        return init_aggregate(s, type, list);
    if (!type_is_complete(type))
        return node_error(s, list.span, "'%s' is incomplete, so braces cannot make one", sema_spell(s, type));
    if (type->kind == TYPE_RECORD)
        return list_for_record(s, type, list, is_direct);
    return list_for_scalar(s, type, list, is_direct);
}

/* ---- From values ---- */

Expr *init_from_argument(Sema *s, const Type *type, Argument argument, const char *purpose) {
    if (argument.braces)
        return init_from_list(s, type, argument, false);
    if (!argument.value)
        return overload_address(s, argument, type);
    if (init_takes_string(type, argument))
        return init_string(s, type, argument.value);
    if (type->kind == TYPE_ARRAY && !node_is_poison(argument.value))
        return node_error(s, argument.span, "an array is initialised with a list in braces");
    return convert_implicitly(s, argument.value, type, purpose);
}

Expr *init_from_parentheses(Sema *s, const Type *type, ArgumentVec items, Span span, const char *purpose) {
    if (type_is_poison(type))
        return node_poison(s, span);
    if (items.count == 0)
        return init_empty(s, type, span);
    if (type->kind == TYPE_RECORD)
        return class_construct(s, type, items, span);
    if (items.count > 1 && type->kind == TYPE_ARRAY)
        return node_error(s, span, "an array is initialised with a list in braces");
    if (items.count > 1)
        return node_error(s, span, "'%s' takes one value, not a list", sema_spell(s, type));
    if (items.items[0].value && type->kind != TYPE_ARRAY)
        return convert_directly(s, items.items[0].value, type, purpose);
    return init_from_argument(s, type, items.items[0], purpose);
}

/* Each element is initialised from the one at the same index. */
static Expr *copy_array(Sema *s, const Type *type, Expr *array, bool is_direct) {
    const Record *record = type_element(type)->record;
    if (!record || !record->needs_copying)
        return node_load(s, node_materialize(s, array));

    Expr *start = convert_to_value(s, array);
    const Binding *source = node_binding(s, start->type);
    const Binding *index = node_binding(s, type_basic(TYPE_LONG));
    Expr *element = node_index(s, node_bound(s, source, array->span), node_bound(s, index, array->span), array->span);
    element->is_expiring = !node_is_lvalue(array);

    Expr *copy = repeat(s, type, init_from_expr(s, type->base, element, is_direct), type->length, array->span);
    if (!node_is_poison(copy))
        copy->aggregate.parts.items[0].index = index;
    return node_let(s, source, start, copy);
}

Expr *init_from_expr(Sema *s, const Type *type, Expr *value, bool is_direct) {
    if (type->kind == TYPE_ARRAY && type_equal_unqualified(type, value->type))
        return copy_array(s, type, value, is_direct);
    if (!is_direct)
        return convert_implicitly(s, value, type, "an initializer");
    ArgumentVec items = {0};
    VEC_PUSH(s->arena, &items, argument_of(value));
    return init_from_parentheses(s, type, items, value->span, "an initializer");
}

/* ---- From the syntax ---- */

Expr *init_declared(Sema *s, const Type *type, const AstExpr *ast, bool has_equals, const char *purpose) {
    if (ast->kind == AST_EXPR_PARENTHESES)
        return init_from_parentheses(s, type, argument_check_items(s, ast), ast->span, purpose);
    Argument argument = argument_check_one(s, ast);
    if (!argument.braces)
        return init_from_argument(s, type, argument, purpose);
    Expr *value = init_from_list(s, type, argument, !has_equals);
    if (value->kind == EXPR_AGGREGATE)
        value->aggregate.follows_name = true;
    return value;
}

/* [expr.type.conv] */
Expr *init_temporary(Sema *s, const Type *type, const AstExpr *ast, Span span) {
    bool is_dependent = type_element(type)->kind == TYPE_DEPENDENT;
    if (type_is_poison(type) || (is_dependent && s->at.is_pattern))
        return node_poison(s, span);
    if (is_dependent)
        return node_error(s, span, "cannot make a value of type 'auto'");

    Argument list = argument_check_list(s, ast);
    bool has_braces = ast->kind == AST_EXPR_BRACES;
    Expr *only = argument_only_value(list);
    if (only && !has_braces && type->kind != TYPE_RECORD) // `float(n)` is `(float)n`
        return cast_apply(s, only, type, AST_CAST_C, span);
    if (type->kind == TYPE_VOID && list.items.count == 0)
        return node_nothing(s, span);
    if (type->kind == TYPE_RECORD && !class_check_concrete(s, type, span))
        return node_poison(s, span);

    Expr *made = has_braces ? init_from_list(s, type, list, true)
                            : init_from_parentheses(s, type, list.items, ast->span, "a cast");
    bool is_zero = list.items.count == 0 || (only && only->is_literal && only->integer == 0);
    Expr *zero = is_zero ? node_zero_literal(s, type, span) : NULL;
    if (zero)
        return zero;
    Expr *value = node_plain_value(s, made);
    value->span = span;
    if (type->kind == TYPE_RECORD && !node_is_poison(value))
        value->type = type;
    return node_follow(s, value, type);
}
