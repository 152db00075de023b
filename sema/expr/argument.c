/* Checking arguments and initializers as far as they can be on their own. Each is checked once, however many
 * overloads it is then tried against. */
#include "sema/expr/argument.h"

#include "sema/expr/call.h"
#include "sema/expr/expr.h"
#include "sema/expr/operator.h"
#include "sema/names/lookup.h"
#include "sema/node.h"

Argument argument_of(Expr *value) {
    return (Argument){.span = value->span, .value = value};
}

ArgumentVec call_check_arguments(Sema *s, AstExprVec items) {
    ArgumentVec arguments = {0};
    for (size_t i = 0; i < items.count; i++) {
        Argument argument = argument_check_one(s, items.items[i]);
        VEC_PUSH(s->arena, &arguments, argument);
    }
    return arguments;
}

ArgumentVec argument_check_items(Sema *s, const AstExpr *owner) {
    return call_check_arguments(s, expr_expand(s, owner)->items);
}

Argument argument_check_list(Sema *s, const AstExpr *owner) {
    if (!sema_nest(s, owner->span))
        return argument_of(node_poison(s, owner->span));
    Argument list = {.span = owner->span, .braces = owner, .items = argument_check_items(s, owner)};
    s->nesting--;
    return list;
}

/* `name` or `&name`. */
static Argument check_name(Sema *s, const AstExpr *ast, const AstName *name) {
    size_t dependent_uses = s->dependent_uses;
    SymbolVec found = lookup_name(s, name);
    if (call_needs_target_type(name, found))
        return (Argument){.span = ast->span, .overloads = found, .overloads_name = lookup_last_part(name)};
    Expr *named = expr_of_name(s, name, found);
    if (named->type->kind == TYPE_RECORD)
        type_is_complete(named->type); // as expr_check does
    Expr *value = ast->kind == AST_EXPR_NAME ? named : operator_unary(s, ast, named);
    value->is_independent = s->dependent_uses == dependent_uses;
    value->is_name = ast->kind == AST_EXPR_NAME && !ast->is_parenthesized;
    return argument_of(value);
}

Argument argument_check_one(Sema *s, const AstExpr *ast) {
    if (ast->kind == AST_EXPR_BRACES)
        return argument_check_list(s, ast);
    if (ast->kind == AST_EXPR_NAME)
        return check_name(s, ast, ast->name);
    if (ast->kind == AST_EXPR_UNARY && ast->op == OP_ADDRESS && ast->lhs->kind == AST_EXPR_NAME)
        return check_name(s, ast, ast->lhs->name);
    if (ast->kind != AST_EXPR_DESIGNATED)
        return argument_of(expr_check(s, ast));

    Argument item = argument_check_one(s, ast->lhs);
    item.designator = lookup_last_part(ast->name)->identifier;
    item.span = ast->span;
    return item;
}

bool call_has_poison(ArgumentVec arguments) {
    for (size_t i = 0; i < arguments.count; i++) {
        const Argument *argument = &arguments.items[i];
        if ((argument->value && node_is_poison(argument->value)) || call_has_poison(argument->items))
            return true;
    }
    return false;
}

bool argument_has_designator(Argument list) {
    for (size_t i = 0; i < list.items.count; i++)
        if (list.items.items[i].designator)
            return true;
    return false;
}

Expr *argument_only_value(Argument list) {
    if (list.items.count != 1 || list.items.items[0].designator)
        return NULL;
    return list.items.items[0].value;
}
