/* [basic.link], as far as device code needs it. */
#include "sema/cuda/linkage.h"

#include "sema/decl/function.h"
#include "sema/node.h"

/* ---- Whether a name means the same in every file. What is in an unnamed namespace or in a function does not, and so
 * neither does anything whose name must mention it. ---- */

static bool is_shared_type(const Type *type);

static bool are_shared_arguments(TemplateArgumentVec arguments) {
    for (size_t i = 0; i < arguments.count; i++) {
        TemplateArgument argument = arguments.items[i];
        if (argument.kind == ARGUMENT_IS_TYPE && !is_shared_type(argument.type))
            return false;
        if (argument.kind == ARGUMENT_IS_PACK && !are_shared_arguments(argument.items))
            return false;
        bool is_value = argument.kind == ARGUMENT_IS_VALUE;
        if (is_value && (argument.value->kind != EXPR_INTEGER || !is_shared_type(argument.value->type)))
            return false;
    }
    return true;
}

static bool is_shared_scope(const Scope *scope) {
    for (; scope->parent; scope = scope->parent) {
        const Record *record = scope->record;
        bool is_unnamed = record ? !record->name : scope->kind == SCOPE_NAMESPACE && !scope->name;
        if (scope->kind == SCOPE_BLOCK || is_unnamed)
            return false;
        if (record && record->instance && !are_shared_arguments(record->instance->arguments))
            return false;
    }
    return true;
}

static bool is_shared_type(const Type *type) {
    if (type->kind == TYPE_RECORD)
        return is_shared_scope(type->record->scope);
    if (type->kind == TYPE_ENUM)
        return is_shared_scope(type->enumeration->scope);
    for (size_t i = 0; i < type->parameters.count; i++)
        if (!is_shared_type(type->parameters.items[i]))
            return false;
    return !type->base || is_shared_type(type->base);
}

/* ---- Variables and functions ---- */

Linkage linkage_of_variable(Sema *s, const Specifiers *specifiers, Declared declared) {
    if (!s->c->relocatable_id || source_is_library(s->c, declared.span) || !is_shared_scope(declared.home))
        return LINKAGE_INTERNAL;
    bool is_member = declared.home->record != NULL;
    if (specifiers_have(specifiers, AST_SPEC_STATIC) && !is_member)
        return LINKAGE_INTERNAL;
    bool is_instance = declared.home->origin || declared.home->kind == SCOPE_TEMPLATE;
    if (specifiers_have(specifiers, AST_SPEC_INLINE) || is_instance)
        return LINKAGE_MERGED;

    // Unlike C, C++ keeps a constant to its file unless it says `extern`.
    bool is_const = type_qualifiers(declared.type) & QUALIFIER_CONST;
    if (is_const && !is_member && !specifiers_have(specifiers, AST_SPEC_EXTERN))
        return LINKAGE_INTERNAL;
    return LINKAGE_EXTERNAL;
}

/* A kernel is not shared either: only host code names one, and the host's linker finds its stub. */
Linkage linkage_of_function(Sema *s, const Function *function) {
    const FunctionSource *source = function->source;
    if (!s->c->relocatable_id || function->is_kernel || function->is_library || !source->is_declared ||
        source->is_static)
        return LINKAGE_INTERNAL;
    if (!is_shared_scope(source->home) || !is_shared_type(function->type) || !are_shared_arguments(source->arguments))
        return LINKAGE_INTERNAL;

    bool is_instance = (source->pattern || source->home->origin) && !source->is_specialized;
    return source->is_inline || is_instance ? LINKAGE_MERGED : LINKAGE_EXTERNAL;
}

static void add_parameter(Sema *s, Function *function, const Type *type) {
    Variable *parameter = arena_alloc(s->arena, sizeof *parameter);
    *parameter = (Variable){.type = type, .function = function, .index = (uint32_t)function->parameters.count};
    VEC_PUSH(s->arena, &function->parameters, parameter);
}

bool linkage_import(Sema *s, Function *function) {
    const FunctionSource *source = function->source;
    if (linkage_of_function(s, function) == LINKAGE_INTERNAL)
        return false;
    function->linkage = LINKAGE_IMPORTED;
    if (source->first_use.file)
        function->span = source->first_use; // where the link will say that it is needed
    if (source->role != ROLE_PLAIN)
        add_parameter(s, function, type_pointer(s->c, source->home->record->type));
    for (size_t i = 0; i < function->type->parameters.count; i++)
        add_parameter(s, function, node_held_type(s, function->type->parameters.items[i]));
    return true;
}
