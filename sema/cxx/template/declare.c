/* Telling what a declaration after `template` declares, and handing it to the file for that. */
#include "sema/cxx/template/internal.h"
#include "sema/decl/decl.h"
#include "sema/decl/function.h"
#include "sema/names/lookup.h"

const AstRecord *declared_record(const AstDecl *decl) {
    const AstSpecifier *specifier = ast_find_specifier(decl, AST_SPEC_RECORD);
    return specifier && decl->declarators.count == 0 ? specifier->record : NULL;
}

const AstName *declared_name(const AstDecl *decl) {
    if (decl->kind == AST_DECL_TEMPLATE)
        return declared_name(decl->inner);
    if (decl->declarators.count > 0)
        return ast_declarator_name(decl->declarators.items[0].declarator);
    if (decl->specifiers.count == 1 && decl->specifiers.items[0].kind == AST_SPEC_ENUM)
        return decl->specifiers.items[0].enumeration->name;
    const AstRecord *record = declared_record(decl);
    return record ? record->name : decl->name;
}

/* `friend T;` names whatever class T is. */
static const char *name_of_friend(Sema *s, const AstDecl *decl) {
    const AstName *name = declared_name(decl);
    for (size_t i = 0; !name && i < decl->specifiers.count; i++) {
        if (decl->specifiers.items[i].kind != AST_SPEC_NAME)
            continue;
        name = decl->specifiers.items[i].name;
        const Symbol *symbol = lookup_peek(s, lookup_last_part(name)->identifier);
        if (symbol && symbol->kind == SYMBOL_TYPE && symbol->type->record)
            return symbol->type->record->name;
    }
    return name ? lookup_last_part(name)->identifier : NULL;
}

void template_note_friend(Sema *s, const AstDecl *decl) {
    const char *name = name_of_friend(s, decl);
    VEC_PUSH(s->arena, &s->at.scope->record->friends, name);
}

bool template_tries_as_friend(const Sema *s, const Record *record) {
    for (const Scope *scope = s->at.scope; scope; scope = scope->parent) {
        const char *name = scope->record ? scope->record->name : scope->tried;
        for (size_t i = 0; name && i < record->friends.count; i++)
            if (record->friends.items[i] == name)
                return true;
    }
    return false;
}

bool declares_function(const AstDecl *decl) {
    return decl->declarators.count > 0 && ast_declarator_function(decl->declarators.items[0].declarator);
}

/* `template <> template <class U> void Vec<int>::set(U) {...}` replaces a member template in one instance. */
static void specialize_member_template(Sema *s, const AstDecl *decl) {
    const AstName *name = declared_name(decl);
    if (declares_function(decl->inner)) {
        if (lookup_qualifier(s, name)) // which reports what a pattern would let by
            function_template_replace(s, parameters_text(s, decl));
        return;
    }
    if (name && !lookup_last_part(name)->has_arguments) {
        Template *pattern =
            partial_find_primary(s, name, declared_record(decl->inner) ? TEMPLATE_CLASS : TEMPLATE_VARIABLE);
        if (!pattern)
            return;
        if (pattern->kind == TEMPLATE_CLASS)
            pattern->definition = (TemplateText){0};
        pattern->partials.count = 0;
    }
    template_declare(s, decl);
}

static void specialize(Sema *s, const AstDecl *decl) {
    if (decl->kind == AST_DECL_TEMPLATE && decl->template_parameters.count == 0)
        specialize(s, decl->inner);
    else if (decl->kind == AST_DECL_TEMPLATE)
        specialize_member_template(s, decl);
    else if (declared_record(decl))
        class_template_specialize(s, declared_record(decl));
    else if (declares_function(decl))
        function_template_specialize(s, decl);
    else if (decl->kind != AST_DECL_SIMPLE)
        sema_error(s, decl->span, "an alias template cannot be specialised");
    else if (lookup_last_part(declared_name(decl))->has_arguments)
        variable_template_specialize(s, decl);
    else
        member_specialize_variable(s, decl);
}

void template_declare(Sema *s, const AstDecl *decl) {
    const AstDecl *inner = decl->inner;
    if (ast_find_specifier(inner, AST_SPEC_FRIEND) && s->at.scope->record) {
        template_note_friend(s, inner);
        if (inner->declarators.count == 0)
            return;
    }
    if (!declared_name(inner)) {
        sema_error(s, decl->span, "a template must declare a function, a class, a variable or an alias, with a name");
        return;
    }
    if (decl->template_parameters.count == 0) {
        specialize(s, inner);
        return;
    }

    TemplateText text = parameters_text(s, decl);
    if (member_keep_outside(s, text))
        return;
    if (inner->kind == AST_DECL_TEMPLATE)
        sema_error(s, inner->span, "this declaration has more lists of template parameters than it has templates");
    else if (inner->kind == AST_DECL_GUIDE)
        template_declare_guide(s, decl);
    else if (inner->kind == AST_DECL_ALIAS)
        alias_template_declare(s, text);
    else if (declared_record(inner))
        class_template_declare(s, text, declared_record(inner));
    else if (declares_function(inner))
        function_template_declare(s, text);
    else if (inner->declarators.count == 0)
        sema_error(s, inner->span, "an enum cannot be a template");
    else
        variable_template_declare(s, text);
}

/* Of the methods that have been defined so far, other files can instantiate only those that their class holds. */
static void instantiate_methods(Sema *s, const Record *record, Span span) {
    for (size_t i = 0; i < s->program->definitions.count; i++) {
        Function *function = s->program->definitions.items[i];
        if (function->source->home == record->scope && !function->source->is_inline)
            VEC_PUSH(s->arena, &s->program->instantiations, (Instantiation){span, function});
    }
}

/* [temp.explicit]. Only kernels and -rdc need this, as all else is instantiated when device code uses it. */
void template_instantiate_explicitly(Sema *s, const AstDecl *decl) {
    if (declares_function(decl->inner)) {
        function_template_instantiate(s, decl);
        return;
    }
    const AstName *name = declared_name(decl->inner);
    if (!name) {
        sema_error(s, decl->span, "expected the name of an instance after 'template'");
        return;
    }
    SymbolVec found = lookup_name(s, name);
    if (found.count == 0) {
        lookup_report_unknown(s, name, "template");
        return;
    }
    if (lookup_report_unusable(s, found.items[0], name->span) || found.items[0]->kind != SYMBOL_TYPE)
        return;

    const Type *type = found.items[0]->type;
    bool is_extern = decl->specifiers.count > 0;
    if (type_is_complete(type) && type->record && !is_extern)
        instantiate_methods(s, type->record, decl->span);
}
