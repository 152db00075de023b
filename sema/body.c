/* Function bodies: their parameters and locals, and the record of what they use. */
#include "sema/body.h"

#include "sema/builtins.h"
#include "sema/class.h"
#include "sema/function.h"
#include "sema/node.h"
#include "sema/stmt.h"
#include "sema/template.h"

Variable *body_add_local(Sema *s, const char *name, const Type *type, Span span) {
    Function *function = s->at.body->function;
    Variable *variable = arena_alloc(s->arena, sizeof *variable);
    *variable = (Variable){
        .name = name,
        .source_name = name,
        .type = type,
        .span = span,
        .space = SPACE_LOCAL,
        .alignment = type_alignment(type),
        .index = (uint32_t)function->locals.count,
        .function = function,
    };
    VEC_PUSH(s->arena, &function->locals, variable);
    return variable;
}

static Variable *add_parameter(Sema *s, const char *name, const Type *type, Span span) {
    Variable *variable = body_add_local(s, name, type, span);
    VEC_PUSH(s->arena, &s->at.body->function->parameters, variable);
    return variable;
}

static void declare_parameters(Sema *s, Function *function) {
    const FunctionSource *source = function->source;
    if (source->role != ROLE_PLAIN) {
        const Type *self = type_qualified(s->c, source->home->record->type, source->self_qualifiers);
        s->at.body->self = add_parameter(s, "this", type_pointer(s->c, self), function->span);
    }
    for (size_t i = 0; i < function->type->parameters.count; i++) {
        // The function's type has dropped each parameter's own qualifiers, so read them from the definition.
        const AstDeclarator *list = ast_declarator_function(source->definition.decl->declarators.items[0].declarator);
        Declared parameter = declarator_parameter(s, list->parameters.items[i].type);
        const Type *type = type_qualified(s->c, function->type->parameters.items[i], parameter.type->qualifiers);
        if (!type_is_complete(type)) {
            sema_error(s, parameter.span, "this parameter has the incomplete type '%s'", sema_spell(s, type));
            type = type_basic(TYPE_POISON);
        }
        Variable *variable = add_parameter(s, parameter.name, type, parameter.span);
        if (parameter.name)
            scope_declare(s, s->at.scope,
                          (Symbol){SYMBOL_VARIABLE, parameter.name, parameter.span, .variable = variable});
    }
}

/* What a body uses can only be told from the finished tree, where constants have replaced their variables. */
typedef struct Usage {
    Visitor visitor;
    Sema *s;
    Function *function;
} Usage;

static void note_variable(Usage *usage, Variable *variable, Span span) {
    Sema *s = usage->s;
    if (variable->space == SPACE_HOST && variable->constant && type_is_scalar(variable->type)) {
        variable->space = SPACE_GLOBAL; // a reference to a host constant gets a copy of it
        variable->is_read_only = true;
        variable->data = variable->constant;
    }
    if (variable->space == SPACE_HOST) {
        sema_error(s, span, "device code cannot use the host variable '%s'; pass it as an argument, or declare it %s",
                   variable->source_name,
                   type_qualifiers(variable->type) & QUALIFIER_CONST ? "__constant__" : "__device__");
        sema_note(s, variable->span, "'%s' is declared here", variable->source_name);
        variable->space = SPACE_GLOBAL; // one message is enough
    } else if (variable->space != SPACE_LOCAL) {
        VEC_PUSH(s->arena, &usage->function->source->uses, variable);
    } else if (variable->function != usage->function) {
        sema_error(s, span, "'%s' is a local variable of another function", variable->name);
    }
}

static bool note_use(Visitor *visitor, const Expr *e) {
    Usage *usage = (Usage *)visitor;
    FunctionSource *source = usage->function->source;
    if (e->kind == EXPR_VARIABLE)
        note_variable(usage, e->variable, e->span);
    if ((e->kind == EXPR_CALL || e->kind == EXPR_CONSTRUCT || e->kind == EXPR_FUNCTION) && e->function)
        VEC_PUSH(usage->s->arena, &source->callees, e->function);
    if (e->kind == EXPR_BUILTIN && e->builtin->kind == BUILTIN_BARRIER)
        source->has_barrier = true;
    return true;
}

static void build_body(Sema *s, Function *function) {
    const AstDecl *decl = function->source->definition.decl;
    declare_parameters(s, function);
    Stmt *block = node_statement(s, STMT_BLOCK, decl && decl->body ? decl->body->span : function->span, NULL);
    if (function->source->role == ROLE_CONSTRUCTOR)
        class_initialize_members(s, decl, &block->statements);
    if (decl && decl->body)
        stmt_check_body(s, decl->body, &block->statements);
    function->body = block;
    if (function->type->base->kind == TYPE_DEPENDENT) // `auto`, and no `return` said otherwise
        stmt_set_result(s, type_basic(TYPE_VOID));
    Usage usage = {.visitor.expression = note_use, .s = s, .function = function};
    program_visit_stmt(&usage.visitor, block);
}

bool body_check(Sema *s, Function *function) {
    FunctionSource *source = function->source;
    if (source->state != BODY_UNCHECKED)
        return source->state == BODY_GOOD;
    if (source->pattern && !source->definition.decl)
        template_define_instance(s, function);
    if (source->is_deleted || (!source->definition.decl && !source->is_defaulted))
        return false;
    Context outside = s->at;
    size_t failures = s->failures;
    Body body = {.function = function};
    s->at = (Context){.scope = source->definition.scope, .horizon = source->definition.horizon, .body = &body};
    source->state = BODY_BEING_CHECKED;
    if (source->pattern && source->depth > MAX_TEMPLATE_DEPTH) {
        sema_limit(s, function->span, "templates are instantiated deeper than the limit of %d", MAX_TEMPLATE_DEPTH);
    } else if (source->pattern && ++s->instance_count > MAX_INSTANCES) {
        if (s->instance_count == MAX_INSTANCES + 1)
            sema_limit(s, function->span, "the program is past the limit of %d template instances", MAX_INSTANCES);
        sema_fail_silently(s);
    } else {
        scope_open(s);
        build_body(s, function);
    }
    s->at = outside;
    source->state = s->failures == failures ? BODY_GOOD : BODY_BAD;
    if (source->state == BODY_GOOD && !function->is_prelude)
        VEC_PUSH(s->arena, &s->checked, function);
    return source->state == BODY_GOOD;
}

void body_check_waiting(Sema *s) {
    for (size_t i = 0; i < s->waiting.count; i++)
        body_check(s, s->waiting.items[i]);
    s->waiting.count = 0;
}
