/* Calls: finding what is called. What stands before the parentheses is not checked as other operands are, since a name
 * there may mean several functions, and it is the arguments that choose among them. */
#include "sema/expr/call.h"

#include "sema/cxx/cxx.h"
#include "sema/decl/function.h"
#include "sema/decl/init.h"
#include "sema/expr/convert.h"
#include "sema/expr/expr.h"
#include "sema/expr/member.h"
#include "sema/names/lookup.h"
#include "sema/node.h"

static bool is_function_pointer(const Type *type) {
    return type_is_pointer(type) && type->base->kind == TYPE_FUNCTION;
}

/* A call of something that is not a function's name. */
static Expr *call_value(Sema *s, Expr *callee, ArgumentVec arguments, Span span) {
    if (node_is_poison(callee) || call_has_poison(arguments))
        return node_poison(s, span);
    const Type *type = callee->type;
    if (type->kind == TYPE_RECORD) {
        Call call = {.span = span, .name = "operator()", .object = callee, .arguments = arguments};
        call.candidates = lookup_within(s, type->record->scope, call.name);
        if (call.candidates.count > 0)
            return overload_call(s, &call);
        callee = convert_to_operand(s, callee); // [over.call.object]: it may convert to a function's address
    }
    if (is_function_pointer(callee->type))
        return call_through(s, convert_to_value(s, callee), arguments, span);

    const char *hint = type_is_pointer(type) || type->kind == TYPE_ARRAY ? "; index it with '[]'" : "";
    return node_error(s, callee->span, "cannot call '%s', whose type is '%s' and not a function%s",
                      sema_text(s, callee->span), sema_spell(s, type), hint);
}

/* ---- f(x) ---- */

static bool is_member(const Symbol *symbol) {
    if (symbol->kind == SYMBOL_FUNCTION)
        return symbol->function->source->home->record != NULL;
    return overload_is_member(symbol);
}

/* As in C: the name means one function. */
static bool has_no_choice(const Call *call) {
    if (call->candidates.count != 1 || call->wants_template)
        return false;
    const Symbol *only = call->candidates.items[0];
    return only->kind == SYMBOL_FUNCTION && !is_member(only);
}

/* [basic.lookup.argdep]: a function that is declared beside an argument's type is found too. */
static void look_beside_arguments(Sema *s, Call *call) {
    for (size_t i = 0; i < call->arguments.count; i++)
        if (call->arguments.items[i].value)
            lookup_beside_type(s, call->arguments.items[i].value->type, call->name, &call->candidates);
}

static Expr *call_name(Sema *s, const AstExpr *ast, Call *call) {
    const AstName *name = ast->lhs->name;
    call->candidates = member_keep_named(s, name, lookup_name(s, name));
    const Symbol *first = call->candidates.count > 0 ? call->candidates.items[0] : NULL;
    if (first && first->kind == SYMBOL_TYPE && !type_is_poison(first->type)) {
        AstExpr list = {.kind = AST_EXPR_PARENTHESES, .span = ast->span, .items = ast->items};
        return init_temporary(s, first->type, &list, ast->span);
    }
    if (first && !scope_is_overloadable(first)) {
        Expr *callee = expr_of_symbols(s, name, call->candidates);
        return call_value(s, callee, argument_check_items(s, ast), ast->span);
    }

    call->arguments = argument_check_items(s, ast);
    if (first && is_member(first))
        call->object = member_implicit_object(s, name);
    else if (!call->is_qualified && !ast->lhs->is_parenthesized && !(first && first->is_in_block))
        look_beside_arguments(s, call);

    if (call->candidates.count == 0) {
        Expr *allocator = object_call_allocator(s, call->name, call->arguments, ast->span);
        if (allocator)
            return allocator;
        lookup_report_unknown(s, name, "function");
        return node_poison(s, ast->span);
    }
    if (has_no_choice(call) && !call_has_poison(call->arguments)) {
        Callee callee = {.function = call->candidates.items[0]->function, .is_launch = call->is_launch};
        return call_callee(s, callee, call->arguments, call->span);
    }
    return overload_call(s, call);
}

/* ---- a.f(x) ---- */

/* [expr.pseudo]: for the sake of templates, `p->~T()` is allowed even if T is an int. */
static Expr *call_destructor(Sema *s, const AstExpr *ast, const Call *call) {
    Expr *object = member_left_side(s, ast->lhs);
    if (node_is_poison(object))
        return object;
    if (ast->items.count > 0)
        return node_error(s, ast->span, "a destructor takes no arguments");
    if (object->type->kind != TYPE_RECORD)
        return node_discard(s, object);
    object = member_destroyed_part(s, object, ast->lhs->name);
    if (node_is_poison(object))
        return object;
    return class_call_destructor(s, object, call->is_qualified, ast->span);
}

static Expr *call_member(Sema *s, const AstExpr *ast, Call *call) {
    if (ast->lhs->name->destroyed)
        return call_destructor(s, ast, call);
    call->object = member_object(s, ast->lhs, &call->candidates);
    call->arguments = argument_check_items(s, ast);
    if (node_is_poison(call->object))
        return call->object;

    const Symbol *first = call->candidates.items[0];
    if (first->kind == SYMBOL_FIELD)
        return call_value(s, member_field(s, call->object, first, ast->lhs->span), call->arguments, ast->span);
    if (!scope_is_overloadable(first))
        return call_value(s, expr_of_symbols(s, ast->lhs->name, call->candidates), call->arguments, ast->span);
    call->is_object_written = true;
    return overload_call(s, call);
}

static Expr *check(Sema *s, const AstExpr *ast, bool is_launch) {
    AstExprKind kind = ast->lhs->kind;
    if (kind != AST_EXPR_NAME && kind != AST_EXPR_MEMBER && kind != AST_EXPR_ARROW) {
        Expr *callee = expr_check(s, ast->lhs);
        return call_value(s, callee, argument_check_items(s, ast), ast->span);
    }

    const AstNamePart *part = lookup_last_part(ast->lhs->name);
    Call call = {.span = ast->span, .name = part->identifier, .wants_template = part->has_arguments};
    call.is_launch = is_launch;
    call.is_qualified = lookup_is_qualified(ast->lhs->name);
    if (part->has_arguments && !template_check_arguments(s, part, &call.given))
        return node_poison(s, ast->span);
    if (kind == AST_EXPR_NAME)
        return call_name(s, ast, &call);
    return call_member(s, ast, &call);
}

Expr *call_check(Sema *s, const AstExpr *ast) {
    return check(s, ast, false);
}

Expr *call_check_kernel(Sema *s, const AstExpr *ast) {
    return check(s, ast, true);
}

/* ---- f, with no call ---- */

/* [over.over]: with arguments after it, a name can mean only the templates among its overloads. */
static const Symbol *only_template(const AstName *name, SymbolVec symbols) {
    const Symbol *only = NULL;
    for (size_t i = 0; i < symbols.count && lookup_last_part(name)->has_arguments; i++) {
        if (symbols.items[i]->kind != SYMBOL_TEMPLATE)
            continue;
        if (only)
            return NULL;
        only = symbols.items[i];
    }
    return only;
}

/* The one function that the name means by itself, or NULL. */
static Function *only_function(Sema *s, const AstName *name, SymbolVec symbols) {
    const Symbol *symbol = symbols.count == 1 ? symbols.items[0] : only_template(name, symbols);
    if (!symbol)
        return NULL;
    if (symbol->kind != SYMBOL_TEMPLATE)
        return symbol->kind == SYMBOL_FUNCTION ? symbol->function : NULL;

    TemplateArgumentVec given = {0};
    const char *problem = NULL;
    if (!template_check_arguments(s, lookup_last_part(name), &given))
        return NULL;
    return template_instance(s, symbol->pattern, given, (ArgumentVec){0}, &problem);
}

bool call_needs_target_type(const AstName *name, SymbolVec symbols) {
    if (symbols.count == 0 || !scope_is_overloadable(symbols.items[0]))
        return false;
    if (symbols.count > 1)
        return !only_template(name, symbols);
    return symbols.items[0]->kind == SYMBOL_TEMPLATE && !lookup_last_part(name)->has_arguments;
}

Expr *call_function_address(Sema *s, const AstName *name, SymbolVec symbols) {
    const Symbol *symbol = symbols.items[0];
    if (symbol->kind == SYMBOL_HOST_FUNCTION && symbols.count == 1)
        return node_error(s, name->span, "device code cannot use the host function '%s'; declare it __device__",
                          symbol->name);
    Function *function = only_function(s, name, symbols);
    if (function)
        return call_designate(s, function, name->span);
    sema_unsupported(s, name->span,
                     "taking the address of an overloaded function is not supported here; did you mean to call '%s()'?",
                     symbol->name);
    return node_poison(s, name->span);
}
