/* The captures that are written between a lambda's brackets: [expr.prim.lambda.capture]. */
#include "sema/cxx/lambda/closure.h"

#include "sema/cxx/deduce.h"
#include "sema/expr/expr.h"
#include "sema/names/lookup.h"
#include "sema/node.h"

static CaptureMode mode_of(const AstCapture *ast) {
    return ast->by_reference ? CAPTURE_BY_REFERENCE : CAPTURE_BY_COPY;
}

/* `variable` is NULL for `this`. */
static void capture_entity(Sema *s, Closure *closure, const AstCapture *ast, Variable *variable) {
    const char *name = variable ? variable->name : "this";
    if (capture_find(closure, variable)) { // p2
        sema_error(s, ast->span, "'%s' is captured twice", name);
        return;
    }
    Capture *capture = capture_find_or_add(s, closure, variable, mode_of(ast), ast->span);
    if (capture)
        capture->is_needed = true;
    else if (variable)
        sema_error(s, ast->span, "'%s' is a local variable of another function", name);
    else
        sema_error(s, ast->span, "there is no 'this' to capture, outside a method that is not static");
}

/* p4: `[x]` and `[&x]` name an automatic variable. */
static void capture_symbol(Sema *s, Closure *closure, const AstCapture *ast, const Symbol *symbol) {
    if (symbol->kind == SYMBOL_VARIABLE && symbol->variable->space == SPACE_LOCAL)
        capture_entity(s, closure, ast, symbol->variable);
    else if (symbol->kind == SYMBOL_POISON)
        sema_fail_silently(s);
    else if (symbol->kind == SYMBOL_FIELD)
        sema_error(s, ast->span, "'%s' is a member, so capture 'this' or '*this', or write '%s = %s'", symbol->name,
                   symbol->name, symbol->name);
    else
        sema_error(s, ast->span, "only a local variable can be captured; the lambda can use '%s' as it is",
                   symbol->name);
}

static void capture_name(Sema *s, Closure *closure, const AstCapture *ast) {
    const Symbol *symbol = lookup_peek(s, lookup_last_part(ast->name)->identifier);
    if (!symbol) {
        lookup_report_unknown(s, ast->name, "name");
        return;
    }
    if (ast->is_expansion && symbol->pack) // the whole lambda is within an expansion of the same pack
        symbol = symbol->pack;
    if (ast->is_expansion != (symbol->kind == SYMBOL_PACK)) { // p17
        sema_error(s, ast->span, "a capture has '...' after it just if it is a parameter pack");
        return;
    }
    if (!ast->is_expansion) {
        capture_symbol(s, closure, ast, symbol);
        return;
    }
    for (size_t i = 0; i < symbol->elements.count; i++)
        capture_symbol(s, closure, ast, symbol->elements.items[i]);
}

Variable *written_declare(Sema *s, Closure *closure, const AstCapture *ast, const Type *type) {
    const char *name = lookup_last_part(ast->name)->identifier;
    Variable *variable = arena_alloc(s->arena, sizeof *variable);
    *variable = (Variable){.name = name, .source_name = name, .type = type, .span = ast->span, .space = SPACE_LOCAL};
    scope_declare(s, closure->scope, (Symbol){SYMBOL_VARIABLE, name, ast->span, .variable = variable});
    return variable;
}

/* The one value of `x = value`, `x(value)` or `x{value}`. */
static Expr *check_initializer(Sema *s, const AstCapture *ast) {
    const AstExpr *value = expr_expand(s, ast->initializer);
    if (value->kind != AST_EXPR_BRACES && value->kind != AST_EXPR_PARENTHESES)
        return expr_check(s, value);
    if (ast->has_equals) {
        sema_unsupported(s, value->span, "a capture that is initialised with '= {...}' is not supported");
        return node_poison(s, value->span);
    }
    if (value->items.count != 1)
        return node_error(s, value->span, "a capture is initialised with one value");
    return expr_check(s, value->items.items[0]);
}

/* p6: `[x = value]` declares `auto x = value;` and captures that, but the variable and the field are one object. */
static void capture_initialized(Sema *s, Closure *closure, const AstCapture *ast) {
    Expr *value = check_initializer(s, ast);
    const Type *pattern = deduce_auto_placeholder(s);
    if (ast->by_reference)
        pattern = type_reference(s->c, pattern, false);
    const Type *type = deduce_auto(s, pattern, value);

    Capture described = {
        .variable = written_declare(s, closure, ast, type),
        .mode = mode_of(ast),
        .type = type_without_reference(type),
        .source = value,
        .span = ast->span,
        .is_direct = !ast->has_equals,
        .is_needed = true,
    };
    capture_add(s, closure, described);
}

void written_check_captures(Sema *s, Closure *closure) {
    for (size_t i = 0; i < closure->ast->captures.count; i++) {
        const AstCapture *ast = &closure->ast->captures.items[i];
        switch (ast->kind) {
        case AST_CAPTURE_ALL:
            if (i > 0)
                sema_error(s, ast->span, "a lone '=' or '&' must be the first of the captures");
            closure->by_default = mode_of(ast);
            break;
        case AST_CAPTURE_THIS: capture_entity(s, closure, ast, NULL); break;
        case AST_CAPTURE_NAME:
            if (ast->initializer)
                capture_initialized(s, closure, ast);
            else
                capture_name(s, closure, ast);
            break;
        }
    }
}
