/* Calls: finding what is called, and converting the arguments. */
#include "sema/call.h"

#include "sema/body.h"
#include "sema/class.h"
#include "sema/convert.h"
#include "sema/expr.h"
#include "sema/function.h"
#include "sema/init.h"
#include "sema/intrinsic.h"
#include "sema/lookup.h"
#include "sema/member.h"
#include "sema/node.h"
#include "sema/overload.h"
#include "sema/template.h"

ArgumentVec call_check_arguments(Sema *s, AstExprVec items) {
    ArgumentVec arguments = {0};
    for (size_t i = 0; i < items.count; i++) {
        const AstExpr *item = items.items[i];
        Argument argument =
            item->kind == AST_EXPR_BRACES ? (Argument){.braces = item} : (Argument){.value = expr_check(s, item)};
        VEC_PUSH(s->arena, &arguments, argument);
    }
    return arguments;
}

bool call_has_poison(ArgumentVec arguments) {
    for (size_t i = 0; i < arguments.count; i++)
        if (arguments.items[i].value && node_is_poison(arguments.items[i].value))
            return true;
    return false;
}

size_t call_required_count(const Function *function) {
    size_t count = function->type->parameters.count;
    while (count > 0 && function->source->defaults.items[count - 1])
        count--;
    return count;
}

static bool check_count(Sema *s, const char *name, const Type *type, size_t required, size_t given, Span span) {
    size_t most = type->parameters.count;
    if (given >= required && (given <= most || type->is_variadic))
        return true;
    size_t wanted = given < required ? required : most;
    const char *bound = required == most && !type->is_variadic ? "" : given < required ? "at least " : "at most ";
    sema_error(s, span, "'%s' takes %s%zu argument%s, but %zu %s given", name, bound, wanted, wanted == 1 ? "" : "s",
               given, given == 1 ? "was" : "were");
    return false;
}

/* A default argument is evaluated at each call, but its names are those in sight of the declaration. */
static Expr *default_argument(Sema *s, const Function *function, size_t index) {
    Scope *outer = s->at.scope;
    s->at.scope = function->source->scope;
    const AstExpr *ast = function->source->defaults.items[index];
    Expr *value = init_declared(s, function->type->parameters.items[index], ast, true, "a default argument");
    s->at.scope = outer;
    return value;
}

/* What goes to `...` has the default promotions. */
static Expr *variadic_argument(Sema *s, Argument argument) {
    if (!argument.value)
        return node_error(s, argument.braces->span, "expected one value here, not a list");
    Expr *value = convert_to_value(s, argument.value);
    if (type_is_floating(value->type))
        return convert_scalar(s, value, type_basic(TYPE_DOUBLE));
    if (type_is_integer(value->type))
        return convert_promote(s, value);
    if (type_is_scalar(value->type) || node_is_poison(value))
        return value;
    sema_unsupported(s, value->span, "passing '%s' to printf is not supported; pass numbers or pointers",
                     sema_spell(s, value->type));
    return node_poison(s, value->span);
}

/* Adds the arguments to `call`, or turns it into poison. `function` is NULL in a call through a pointer. */
static Expr *add_arguments(Sema *s, Expr *call, const Function *function, const Type *type, ArgumentVec arguments) {
    const char *name = function ? function->source_name : sema_text(s, call->lhs->span);
    size_t count = type->parameters.count;
    if (!check_count(s, name, type, function ? call_required_count(function) : count, arguments.count, call->span)) {
        if (function)
            sema_note(s, function->span, "'%s' is declared here", name);
        return node_poison(s, call->span);
    }
    bool has_failed = false;
    for (size_t i = 0; i < count || i < arguments.count; i++) {
        Expr *value = i >= count ? variadic_argument(s, arguments.items[i])
                      : i >= arguments.count
                          ? default_argument(s, function, i)
                          : init_from_argument(s, type->parameters.items[i], arguments.items[i],
                                               arena_printf(s->arena, "argument %zu of '%s'", i + 1, name));
        has_failed |= node_is_poison(value);
        VEC_PUSH(s->arena, &call->arguments, value);
    }
    return has_failed ? node_poison(s, call->span) : call;
}

static const Type *result_of(Sema *s, Function *function, Span span) {
    if (function->source->role == ROLE_CONSTRUCTOR)
        return function->source->home->record->type;
    if (declarator_is_dependent(function->type->base)) // `auto`: only the body can tell
        body_check(s, function);
    const Type *result = function->type->base;
    if (function->source->state == BODY_BAD && declarator_is_dependent(result))
        return type_basic(TYPE_POISON);
    if (declarator_is_dependent(result))
        sema_error(s, span, "'%s' is used before its 'auto' return type is known", function->source_name);
    else if (result->kind == TYPE_RECORD && !type_is_complete(result))
        sema_error(s, span, "'%s' returns the incomplete type '%s'", function->source_name, sema_spell(s, result));
    else
        return result;
    return type_basic(TYPE_POISON);
}

static Expr *self_argument(Sema *s, const Function *method, Expr *object, Span span) {
    const Type *self = type_qualified(s->c, method->source->home->record->type, method->source->self_qualifiers);
    if (!object || object->type->record != self->record)
        return node_error(s, span, "the method '%s' cannot be called without an object", method->source_name);
    if (!type_has_qualifiers_of(self, object->type))
        return node_error(s, span, "cannot call '%s' on an object of type '%s', as the method is not %s",
                          method->source_name, sema_spell(s, object->type),
                          object->type->qualifiers & QUALIFIER_CONST ? "const" : "volatile");
    return convert_implicitly(s, node_materialize(s, object),
                              type_reference(s->c, self, !object->is_place || object->is_expiring), "a call");
}

Expr *call_function(Sema *s, Function *function, Expr *object, ArgumentVec arguments, Span span) {
    const FunctionSource *source = function->source;
    if (!function_use(s, function, span))
        return node_poison(s, span);
    if (function->type->is_variadic && !source->intrinsic) {
        sema_unsupported(s, span, "a call of a function that takes '...' is not supported in device code");
        return node_poison(s, span);
    }
    const Type *result = result_of(s, function, span);
    ExprKind kind = source->builtin ? EXPR_BUILTIN : source->role == ROLE_CONSTRUCTOR ? EXPR_CONSTRUCT : EXPR_CALL;
    Expr *call = node_new(s, kind, node_held_type(s, result), span);
    call->builtin = source->builtin;
    call->function = source->builtin ? NULL : function;
    if (source->role == ROLE_METHOD) {
        Expr *self = self_argument(s, function, object, span);
        VEC_PUSH(s->arena, &call->arguments, self);
        call = node_is_poison(self) ? self : call;
    }
    if (!node_is_poison(call))
        call = add_arguments(s, call, function, function->type, arguments);
    if (node_is_poison(call))
        return call;
    if (source->intrinsic)
        return intrinsic_call(s, source->intrinsic, call);
    Expr *e = node_follow(s, call, result);
    e->is_expiring = result->kind == TYPE_REFERENCE && result->is_rvalue;
    return e;
}

/* A call of something that is not a function's name. */
static Expr *call_value(Sema *s, Expr *callee, ArgumentVec arguments, Span span) {
    if (node_is_poison(callee) || call_has_poison(arguments))
        return node_poison(s, span);
    if (callee->type->kind == TYPE_RECORD) {
        Call call = {.span = span, .name = "operator()", .object = callee, .arguments = arguments};
        call.candidates = lookup_within(s, callee->type->record->scope, call.name);
        if (call.candidates.count)
            return overload_call(s, &call);
    }
    const Type *type = callee->type;
    if (!type_is_pointer(type) || type->base->kind != TYPE_FUNCTION)
        return node_error(s, callee->span, "cannot call '%s', whose type is '%s' and not a function%s",
                          sema_text(s, callee->span), sema_spell(s, type),
                          type_is_pointer(type) || type->kind == TYPE_ARRAY ? "; index it with '[]'" : "");
    callee = convert_to_value(s, callee);
    if (callee->kind == EXPR_FUNCTION)
        return call_function(s, callee->function, NULL, arguments, span);
    if (type->base->is_variadic) {
        sema_unsupported(s, span, "a call of a function that takes '...' is not supported in device code");
        return node_poison(s, span);
    }
    Expr *call = node_new(s, EXPR_CALL, node_held_type(s, type->base->base), span);
    call->lhs = callee;
    return node_follow(s, add_arguments(s, call, NULL, type->base, arguments), type->base->base);
}

static Expr *call_name(Sema *s, const AstExpr *ast, Call *call) {
    const AstName *name = ast->lhs->name;
    call->candidates = lookup_name(s, name);
    const Symbol *first = call->candidates.count ? call->candidates.items[0] : NULL;
    if (first && first->kind == SYMBOL_TYPE && !type_is_poison(first->type)) {
        AstExpr list = {.kind = AST_EXPR_PARENTHESES, .span = ast->span, .items = ast->items};
        return init_temporary(s, first->type, &list, ast->span);
    }
    if (first && !scope_is_overloadable(first)) {
        Expr *callee = expr_of_symbols(s, name, call->candidates);
        return call_value(s, callee, call_check_arguments(s, ast->items), ast->span);
    }
    call->object = expr_self(s, name->span);
    call->arguments = call_check_arguments(s, ast->items);
    bool looks_beside = !lookup_is_qualified(name) && !(first && overload_is_member(first));
    for (size_t i = 0; looks_beside && i < call->arguments.count; i++)
        if (call->arguments.items[i].value)
            lookup_beside_type(s, call->arguments.items[i].value->type, call->name, &call->candidates);
    if (call->candidates.count)
        return overload_call(s, call);
    lookup_report_unknown(s, name, "name");
    return node_poison(s, ast->span);
}

static Expr *call_member(Sema *s, const AstExpr *ast, Call *call) {
    call->object = member_object(s, ast->lhs, &call->candidates);
    call->arguments = call_check_arguments(s, ast->items);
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

Expr *call_check(Sema *s, const AstExpr *ast) {
    AstExprKind kind = ast->lhs->kind;
    if (kind != AST_EXPR_NAME && kind != AST_EXPR_MEMBER && kind != AST_EXPR_ARROW) {
        Expr *callee = expr_check(s, ast->lhs);
        return call_value(s, callee, call_check_arguments(s, ast->items), ast->span);
    }
    const AstNamePart *part = lookup_last_part(ast->lhs->name);
    Call call = {.span = ast->span, .name = part->identifier};
    if (part->has_arguments && !template_check_arguments(s, part, &call.given))
        return node_poison(s, ast->span);
    call.wants_template = part->has_arguments;
    return kind == AST_EXPR_NAME ? call_name(s, ast, &call) : call_member(s, ast, &call);
}

Expr *call_function_address(Sema *s, const AstName *name, SymbolVec symbols) {
    const AstNamePart *part = lookup_last_part(name);
    const Symbol *symbol = symbols.items[0];
    Function *function = symbol->kind == SYMBOL_FUNCTION ? symbol->function : NULL;
    TemplateArgumentVec given = {0};
    if (symbol->kind == SYMBOL_HOST_FUNCTION && symbols.count == 1)
        return node_error(s, name->span, "device code cannot use the host function '%s'; declare it __device__",
                          symbol->name);
    if (!template_check_arguments(s, part, &given))
        return node_poison(s, name->span);
    const char *problem = NULL;
    if (symbol->kind == SYMBOL_TEMPLATE)
        function = template_instance(s, symbol->pattern, given, (ArgumentVec){0}, &problem);
    const char *refused = symbols.count > 1 || !function                             ? "an overloaded function"
                          : function->source->builtin || function->source->intrinsic ? "a built-in function"
                          : function->source->role != ROLE_PLAIN                     ? "a method"
                          : function->is_kernel                                      ? "a kernel"
                                                                                     : NULL;
    if (refused) {
        sema_unsupported(s, name->span, "taking the address of %s is not supported; did you mean to call '%s()'?",
                         refused, part->identifier);
        return node_poison(s, name->span);
    }
    if (!function_use(s, function, name->span) || type_is_poison(result_of(s, function, name->span)))
        return node_poison(s, name->span);
    Expr *e = node_new(s, EXPR_FUNCTION, type_pointer(s->c, function->type), name->span);
    e->function = function;
    return e;
}
