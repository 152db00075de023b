/* Variable templates: `template <class T> constexpr T pi = T(3.14159265358979);`. Each instance is a variable. */
#include "sema/decl/variable.h"
#include "sema/cxx/template/internal.h"
#include "sema/decl/decl.h"
#include "sema/names/lookup.h"

void variable_template_declare(Sema *s, TemplateText text) {
    const AstName *name = declared_name(text.decl);
    const AstNamePart *part = lookup_last_part(name);
    if (part->has_arguments) {
        Template *partial = partial_declare(s, TEMPLATE_VARIABLE, name, text);
        if (partial)
            partial->definition = text;
        return;
    }

    Scope *home = lookup_is_qualified(name) ? lookup_qualifier(s, name) : scope_home(s->at.scope);
    if (!home)
        return;
    const Symbol *earlier = scope_find(home, part->identifier);
    bool is_declared = earlier && earlier->kind == SYMBOL_TEMPLATE_NAME && earlier->pattern->kind == TEMPLATE_VARIABLE;
    if (is_declared && !earlier->pattern->definition.decl->declarators.items[0].initializer) {
        earlier->pattern->definition = text;
        return;
    }
    Template *pattern = template_new(s, TEMPLATE_VARIABLE, part, home, text);
    pattern->definition = text;
    scope_declare(s, home, (Symbol){SYMBOL_TEMPLATE_NAME, pattern->name, part->span, .pattern = pattern});
}

/* Declares the variable of `decl` under the name of the instance, in `holder`, a scope that has nothing else. */
static void define(Sema *s, const AstDecl *decl, Scope *holder, const char *name) {
    const AstInitDeclarator *ast = &decl->declarators.items[0];
    Specifiers specifiers = decl_specifiers_for(s, specifiers_check(s, &decl->specifiers, false), ast);
    Declared declared = declarator_apply(s, &specifiers, ast->declarator);
    declared.name = name;
    declared.home = holder;

    Scope *here = s->at.scope;
    s->at.scope = declared.scope;
    variable_declare(s, &specifiers, declared, ast, NULL);
    s->at.scope = here;
}

static Scope *add_holder(Sema *s, Template *pattern, TemplateArgumentVec arguments) {
    Scope *holder = scope_new(s, SCOPE_TEMPLATE, pattern->home);
    map_put(s->arena, &pattern->instances, arguments_identity(s, arguments), holder);
    return holder;
}

/* A mistake in what may be the host's alone is reported only if device code uses the variable. */
static void refuse(Sema *s, Scope *holder, const char *name, Trap failure) {
    Symbol refused = {SYMBOL_REFUSED, name, failure.span, .message = failure.message};
    map_put(s->arena, &holder->names, name, arena_copy(s->arena, &refused, sizeof refused));
}

/* Returns the mistake that has been put off, if there is one. */
static Trap instantiate(Sema *s, Template *pattern, TemplateArgumentVec arguments, Scope *holder, const char *name) {
    TemplateArgumentVec deduced;
    TemplateText text = partial_choose(s, pattern, arguments, &deduced)->definition;
    Visit visit;
    if (!visit_begin(s, &visit, FOR_DEFINITION, text, name))
        return (Trap){0};
    parameters_bind(s, text.parameters, deduced);
    define(s, text.decl, holder, name);
    visit_end(s, &visit);
    return visit.trap;
}

Symbol variable_template_instance(Sema *s, Template *pattern, TemplateArgumentVec arguments) {
    bool has_initializer = pattern->definition.decl->declarators.items[0].initializer;
    if (pattern->home == s->prelude && !has_initializer)
        return (Symbol){SYMBOL_CONSTANT, pattern->name, pattern->span,
                        .value = introspect(s, pattern->name, arguments)};

    const char *name = compilation_intern(s->c, arguments_spell(s, pattern->name, arguments));
    Scope *holder = map_get(&pattern->instances, arguments_identity(s, arguments));
    if (!holder) {
        holder = add_holder(s, pattern, arguments);
        Trap failure = instantiate(s, pattern, arguments, holder, name);
        if (failure.message)
            refuse(s, holder, name, failure);
    }

    const Symbol *variable = scope_find(holder, name);
    if (variable)
        return *variable;
    sema_error(s, s->at.position, "'%s' is used before its 'auto' type is known", name);
    return (Symbol){.kind = SYMBOL_POISON};
}

void variable_template_specialize(Sema *s, const AstDecl *decl) {
    const AstName *name = declared_name(decl);
    const AstNamePart *part = lookup_last_part(name);
    Template *pattern = partial_find_primary(s, name, TEMPLATE_VARIABLE);
    TemplateArgumentVec arguments = {0};
    if (!pattern || !template_check_arguments(s, part, &arguments) ||
        !parameters_match(s, pattern, &arguments, part->span))
        return;

    const char *spelling = compilation_intern(s->c, arguments_spell(s, pattern->name, arguments));
    if (map_get(&pattern->instances, arguments_identity(s, arguments))) {
        sema_error(s, part->span, "'%s' is specialised after it has been used or defined", spelling);
        return;
    }
    Scope *holder = add_holder(s, pattern, arguments);
    define(s, decl, holder, spelling);
    if (s->at.trap && s->at.trap->message)
        refuse(s, holder, spelling, *s->at.trap);
}
