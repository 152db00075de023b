/* [stmt.ranged]: a range `for` over a class.
 *
 *     for (T x : e) body    is    auto &&range = e;  auto at = range.begin();  auto end = range.end();
 *                                 for (; at != end; ++at) { T x = *at; body }
 */
#include "sema/cxx/object.h"
#include "sema/cxx/overload.h"
#include "sema/decl/body.h"
#include "sema/decl/init.h"
#include "sema/expr/convert.h"
#include "sema/expr/operator.h"
#include "sema/names/lookup.h"
#include "sema/node.h"
#include "sema/stmt.h"

/* `{1, 2, 3}` is a std::initializer_list, which is a view of just such an array. */
static Expr *array_of(Sema *s, const AstExpr *braces) {
    Argument list = argument_check_one(s, braces);
    if (call_has_poison(list.items))
        return node_poison(s, braces->span);
    const Type *element = NULL;
    for (size_t i = 0; i < list.items.count; i++) {
        const Expr *item = list.items.items[i].value;
        if (!item)
            return node_error(s, list.items.items[i].span, "expected one value here, not a list");
        const Type *type = item->type->kind == TYPE_ARRAY ? type_pointer(s->c, item->type->base) : item->type;
        if (element && !type_equal_unqualified(element, type))
            return node_error(s, item->span, "this list has both '%s' and '%s'", sema_spell(s, element),
                              sema_spell(s, type));
        element = type_unqualified(s->c, type);
    }
    if (!element)
        return node_error(s, braces->span, "a range 'for' cannot go through an empty list");
    Expr *array = node_materialize(s, init_from_list(s, type_array(s->c, element, 0), list, false));
    array->type = type_qualified(s->c, array->type, QUALIFIER_CONST);
    return array;
}

Expr *object_hold_range(Sema *s, const AstExpr *ast, Expr *range, StmtVec *out) {
    if (!range)
        range = array_of(s, ast);
    if (node_is_poison(range))
        return range;
    bool is_lvalue = node_is_lvalue(range);
    const Type *reference = type_reference(s->c, range->type, !is_lvalue);
    Stmt *declaration = stmt_add(s, out, STMT_DECLARE, ast->span, convert_implicitly(s, range, reference, "a range"));
    declaration->variable = body_add_local(s, NULL, reference, ast->span);
    return node_variable(s, declaration->variable, ast->span);
}

/* `range.begin()` if the class has both methods, and otherwise the `begin(range)` that is declared beside it. */
static Expr *call_bound(Sema *s, Expr *range, const char *name) {
    Scope *members = range->type->record->scope;
    Call call = {.span = range->span, .name = compilation_intern(s->c, name)};
    if (lookup_within(s, members, "begin").count && lookup_within(s, members, "end").count) {
        call.object = range;
        call.candidates = lookup_within(s, members, call.name);
    } else {
        VEC_PUSH(s->arena, &call.arguments, argument_of(range));
        lookup_beside_type(s, range->type, call.name, &call.candidates);
    }
    if (call.candidates.count == 0)
        return node_error(s, range->span, "a range 'for' needs 'begin' and 'end', and '%s' has no '%s'",
                          sema_spell(s, range->type), name);
    return convert_to_value(s, overload_call(s, &call));
}

static Expr *add_iterator(Sema *s, Expr *value, StmtVec *out) {
    if (node_is_poison(value))
        return value;
    if (value->type->kind == TYPE_VOID)
        return node_error(s, value->span, "'begin' and 'end' must return a pointer or an iterator");
    value->type = type_unqualified(s->c, value->type);
    return stmt_add_hidden(s, out, value);
}

Expr *object_iterate(Sema *s, Expr *range, Stmt *loop, StmtVec *out) {
    Expr *at = add_iterator(s, call_bound(s, range, "begin"), out);
    if (node_is_poison(at))
        return at;
    Expr *end = add_iterator(s, call_bound(s, range, "end"), out);

    AstExpr written = {.span = range->span, .op = OP_NOT_EQUAL, .op_span = range->span};
    loop->value = convert_to_bool(s, operator_binary(s, &written, at, end));
    written.op = OP_PRE_INCREMENT;
    loop->step = operator_unary(s, &written, at);
    written.op = OP_DEREFERENCE;
    return operator_unary(s, &written, at);
}
