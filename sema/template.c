/* Declaring, specialising and instantiating function templates. */
#include "sema/template.h"

#include "sema/constant.h"
#include "sema/convert.h"
#include "sema/decl.h"
#include "sema/deduce.h"
#include "sema/expr.h"
#include "sema/function.h"
#include "sema/lookup.h"
#include "sema/node.h"

/* ---- Patterns ---- */

const Type *template_or_unknown(Sema *s, const Type *type) {
    return s->at.is_pattern && type_is_poison(type) ? type_make(s->c, (Type){.kind = TYPE_DEPENDENT}) : type;
}

const Type *template_array_pattern(Sema *s, const Type *element, const AstExpr *length) {
    Type array = {.kind = TYPE_ARRAY, .base = element, .length = 1, .parameter = DEDUCE_ANY_LENGTH};
    SymbolVec found = length->kind == AST_EXPR_NAME ? lookup_name(s, length->name) : (SymbolVec){0};
    const Expr *known = constant_integer(s, length, "an array's size");
    if (found.count && found.items[0]->kind == SYMBOL_UNBOUND)
        array.parameter = found.items[0]->parameter;
    else if (!node_is_poison(known))
        return type_array(s->c, element, known->integer);
    return type_make(s->c, array);
}

static void bind(Sema *s, Scope *scope, const AstTemplateParameter *parameter, TemplateArgument argument) {
    Symbol symbol = {SYMBOL_TYPE, parameter->name, parameter->span, .type = argument.type};
    if (!argument.type)
        symbol = (Symbol){SYMBOL_CONSTANT, parameter->name, parameter->span, .value = argument.value};
    if (parameter->name)
        scope_declare(s, scope, symbol);
}

static Scope *unbound_scope(Sema *s, const AstDecl *decl, Scope *parent) {
    Scope *scope = scope_new(s, SCOPE_TEMPLATE, parent);
    for (uint32_t i = 0; i < decl->template_parameters.count; i++) {
        const AstTemplateParameter *parameter = &decl->template_parameters.items[i];
        Type placeholder = {.kind = TYPE_DEPENDENT, .alias = parameter->name, .parameter = i + 1};
        if (!parameter->type)
            bind(s, scope, parameter, (TemplateArgument){.type = type_make(s->c, placeholder)});
        else if (parameter->name)
            scope_declare(s, scope, (Symbol){SYMBOL_UNBOUND, parameter->name, parameter->span, .parameter = i + 1});
    }
    return scope;
}

/* Reads the function that `decl` declares, in the current scope. NULL after an error. */
static Function *describe(Sema *s, const AstDecl *decl, Declared *declared) {
    Specifiers specifiers = specifiers_check(s, &decl->specifiers, false);
    specifiers = decl_specifiers_for(s, specifiers, &decl->declarators.items[0]);
    *declared = declarator_apply(s, &specifiers, decl->declarators.items[0].declarator);
    return declared->type->kind == TYPE_FUNCTION ? function_describe(s, decl, &specifiers, *declared) : NULL;
}

/* The name of the function that `decl` declares. Anything else is reported or, if it did not parse, declared. */
static const AstName *function_name(Sema *s, const AstDecl *decl) {
    if (decl->kind != AST_DECL_SIMPLE && decl->kind != AST_DECL_FUNCTION && decl->names.count) {
        decl_check(s, decl, NULL);
        return NULL;
    }
    AstDeclarator *declarator = decl->declarators.count == 1 ? decl->declarators.items[0].declarator : NULL;
    const AstName *name = ast_declarator_name(declarator);
    if (name && ast_declarator_function(declarator) && !name->conversion)
        return name;
    if (decl->kind != AST_DECL_ERROR)
        sema_unsupported(s, decl->span, "a template of anything but a function is not supported");
    if (name)
        scope_declare(s, s->at.scope, (Symbol){.kind = SYMBOL_POISON, .name = lookup_last_part(name)->identifier});
    return NULL;
}

static Template *find_earlier(const Function *prototype, const AstDecl *decl) {
    for (const Symbol *old = map_get(&prototype->source->home->names, prototype->name); old; old = old->next) {
        if (old->kind != SYMBOL_TEMPLATE || (old->pattern->definition.decl && prototype->source->definition.decl))
            continue; // two definitions may differ in what only their arguments can show
        AstTemplateParameterVec ours = decl->template_parameters,
                                theirs = old->pattern->first.decl->template_parameters;
        bool is_same = ours.count == theirs.count && function_same_signature(old->pattern->prototype, prototype);
        for (size_t i = 0; is_same && i < ours.count; i++)
            is_same = !ours.items[i].type == !theirs.items[i].type;
        if (is_same)
            return old->pattern;
    }
    return NULL;
}

static void declare_pattern(Sema *s, const AstDecl *decl, const AstName *name) {
    Scope *parent = lookup_is_qualified(name) ? lookup_qualifier(s, name) : s->at.scope;
    if (!parent)
        return;
    Context outside = s->at;
    Trap trap = {0}; // what cannot be worked out yet will be when there are arguments
    Declared declared;
    s->at =
        (Context){.scope = unbound_scope(s, decl, parent), .horizon = UINT32_MAX, .trap = &trap, .is_pattern = true};
    Function *prototype = describe(s, decl->inner, &declared);
    s->at = outside;
    if (!prototype) {
        sema_error(s, name->span, "%s", trap.message ? trap.message : "expected a function");
        return;
    }
    TemplateText text = {decl, parent, s->symbol_count + 1};
    Template *pattern = find_earlier(prototype, decl);
    if (!pattern) {
        pattern = arena_alloc(s->arena, sizeof *pattern);
        *pattern = (Template){.first = text, .prototype = prototype};
        scope_declare(s, prototype->source->home,
                      (Symbol){SYMBOL_TEMPLATE, prototype->name, name->span, .pattern = pattern});
        if (prototype->is_kernel)
            VEC_PUSH(s->arena, &s->kernel_templates, pattern);
        if (prototype->source->role == ROLE_CONSTRUCTOR)
            parent->record->has_constructor = parent->record->needs_construction = true;
    }
    if (prototype->source->definition.decl)
        pattern->definition = text;
}

/* ---- Instances ---- */

static bool check_argument(Sema *s, AstTemplateArgument ast, TemplateArgument *argument) {
    if (ast.type) {
        *argument = (TemplateArgument){.type = declarator_type_name(s, ast.type)};
        if (declarator_is_dependent(argument->type) && !s->at.is_pattern)
            sema_error(s, ast.type->span, "'auto' cannot be a template argument");
        return !type_is_poison(argument->type) && !declarator_is_dependent(argument->type);
    }
    Expr *value = convert_to_value(s, expr_check(s, ast.value));
    *argument = (TemplateArgument){.value = constant_require(s, value, "a template argument")};
    return !node_is_poison(argument->value);
}

bool template_check_arguments(Sema *s, const AstNamePart *part, TemplateArgumentVec *given) {
    for (size_t i = 0; i < part->arguments.count; i++) {
        TemplateArgument argument;
        if (!check_argument(s, part->arguments.items[i], &argument))
            return false;
        VEC_PUSH(s->arena, given, argument);
    }
    return true;
}

/* Gives a parameter that is still open its default, converts a value to its parameter's type, and binds it. */
static void settle(Sema *s, const AstTemplateParameter *parameter, TemplateArgument *argument) {
    const char *name = parameter->name ? parameter->name : "a parameter";
    AstTemplateArgument fallback = parameter->default_argument;
    if (!argument->type && !argument->value) {
        if (!fallback.type && !fallback.value)
            sema_error(s, parameter->span, "'%s' cannot be deduced; give it between '<' and '>'", name);
        if (s->at.trap->message || !check_argument(s, fallback, argument))
            return;
    }
    if (!parameter->type != !argument->value) {
        sema_error(s, parameter->span, "'%s' must be a %s", name, parameter->type ? "value" : "type");
        return;
    }
    if (parameter->type) {
        const Type *type = declarator_parameter(s, parameter->type).type;
        if (declarator_is_dependent(type))
            type = deduce_auto(s, type, argument->value);
        if (type_is_floating(type) || type_is_floating(argument->value->type))
            sema_error(s, parameter->span, "'%s' must be an integer, not a floating-point number", name);
        argument->value = constant_require(s, convert_implicitly(s, argument->value, type, "a template argument"),
                                           "a template argument");
    }
    bind(s, s->at.scope, parameter, *argument);
}

static const char *spell_argument(Sema *s, TemplateArgument argument) {
    const Expr *value = argument.value;
    if (!value)
        return sema_spell(s, argument.type);
    if (value->kind != EXPR_INTEGER)
        return value->kind == EXPR_FUNCTION ? value->function->source_name : sema_text(s, value->span);
    if (value->type->kind == TYPE_BOOL)
        return value->integer ? "true" : "false";
    return type_is_signed(value->type) ? arena_printf(s->arena, "%lld", (long long)value->integer)
                                       : arena_printf(s->arena, "%llu", (unsigned long long)value->integer);
}

static const char *spell_arguments(Sema *s, TemplateArgumentVec arguments) {
    Text text = {.arena = s->arena};
    for (size_t i = 0; i < arguments.count; i++)
        text_printf(&text, "%s%s", i ? ", " : "", spell_argument(s, arguments.items[i]));
    return text_string(&text);
}

static bool has_arguments(const Function *instance, TemplateArgumentVec arguments) {
    for (size_t i = 0; i < arguments.count; i++)
        if (!deduce_same_argument(instance->source->arguments.items[i], arguments.items[i]))
            return false;
    return true;
}

static Function *find_or_make_instance(Sema *s, Template *pattern, TemplateArgumentVec arguments) {
    const char *spelling = spell_arguments(s, arguments);
    Function *namesakes = map_get(&pattern->instances, spelling);
    for (Function *known = namesakes; known; known = known->source->namesake)
        if (has_arguments(known, arguments))
            return known;
    Declared declared;
    Function *instance = describe(s, pattern->first.decl->inner, &declared);
    if (!instance || s->at.trap->message)
        return NULL;
    instance->source_name = arena_printf(s->arena, "%s<%s>", instance->source_name, spelling);
    FunctionSource *source = instance->source;
    source->pattern = pattern;
    source->arguments = arguments;
    source->namesake = namesakes;
    source->access = pattern->prototype->source->access;
    source->definition = (Definition){0}; // a specialisation may yet give it another
    map_put(s->arena, &pattern->instances, spelling, instance);
    return instance;
}

/* The instance for `arguments`, of which some may still be open. */
static Function *complete(Sema *s, Template *pattern, TemplateArgumentVec arguments, const char **problem) {
    Context outside = s->at;
    Trap trap = {0};
    Scope *scope = scope_new(s, SCOPE_TEMPLATE, pattern->first.scope);
    s->at = (Context){.scope = scope, .horizon = pattern->first.horizon, .trap = &trap};
    for (size_t i = 0; i < arguments.count && !trap.message; i++)
        settle(s, &pattern->first.decl->template_parameters.items[i], &arguments.items[i]);
    Function *instance = trap.message ? NULL : find_or_make_instance(s, pattern, arguments);
    s->at = outside;
    *problem = instance ? NULL : trap.message ? trap.message : "its signature is not valid";
    return instance;
}

Function *template_instance(Sema *s, Template *pattern, TemplateArgumentVec given, ArgumentVec arguments,
                            const char **problem) {
    Deduction deduction = deduce_start(s, pattern, given);
    TypeVec parameters = pattern->prototype->type->parameters;
    for (size_t i = 0; i < arguments.count && i < parameters.count && !deduction.problem; i++)
        if (arguments.items[i].value)
            deduce_from_value(&deduction, parameters.items[i], arguments.items[i].value);
    *problem = deduction.problem;
    return *problem ? NULL : complete(s, pattern, deduction.arguments, problem);
}

void template_define_instance(Sema *s, Function *instance) {
    FunctionSource *source = instance->source;
    TemplateText text = source->pattern->definition;
    if (!text.decl)
        return;
    Scope *scope = scope_new(s, SCOPE_TEMPLATE, text.scope); // the definition may name the parameters otherwise
    for (size_t i = 0; i < source->arguments.count; i++)
        bind(s, scope, &text.decl->template_parameters.items[i], source->arguments.items[i]);
    source->definition = (Definition){text.decl->inner, scope, text.horizon};
    instance->span = lookup_last_part(ast_declarator_name(text.decl->inner->declarators.items[0].declarator))->span;
}

/* ---- Naming an instance by its declaration ---- */

/* `*problem` is set only if the arguments are all known, and the signature cannot be made from them. */
static Function *instance_like(Sema *s, Template *pattern, TemplateArgumentVec given, const Function *wanted,
                               const char **problem) {
    Deduction deduction = deduce_start(s, pattern, given);
    deduce_from_type(&deduction, pattern->prototype->type, wanted->type);
    Function *instance = deduction.problem ? NULL : complete(s, pattern, deduction.arguments, problem);
    return instance && function_same_signature(instance, wanted) ? instance : NULL;
}

/* The instance that `decl` declares, and in `*described` what `decl` itself says. NULL after an error. */
static Function *find_declared_instance(Sema *s, const AstDecl *decl, Function **described) {
    Declared declared;
    TemplateArgumentVec given = {0};
    *described = function_name(s, decl) ? describe(s, decl, &declared) : NULL;
    if (!*described || !template_check_arguments(s, declared.part, &given))
        return NULL;
    SymbolVec found = lookup_within(s, declared.home, (*described)->name);
    for (size_t i = 0; i < declared.type->parameters.count; i++)
        if (type_is_poison(declared.type->parameters.items[i]))
            return NULL;
    Function *best = NULL;
    const char *problem = NULL;
    for (size_t i = 0; i < found.count; i++) {
        if (lookup_report_unusable(s, found.items[i], declared.span))
            return NULL;
        Template *pattern = found.items[i]->kind == SYMBOL_TEMPLATE ? found.items[i]->pattern : NULL;
        Function *instance = pattern ? instance_like(s, pattern, given, *described, &problem) : NULL;
        if (instance && (!best || deduce_is_more_special(s, pattern, best->source->pattern)))
            best = instance;
    }
    if (!best)
        sema_error(s, declared.span, "no template named '%s' has an instance that takes (%s)%s%s", declared.name,
                   type_spell_parameters(s->c, declared.type), problem ? ": " : "", problem ? problem : "");
    return best;
}

static void specialize(Sema *s, const AstDecl *decl) {
    Function *described, *instance = find_declared_instance(s, decl, &described);
    if (!instance)
        return;
    function_merge(s, instance, described);
    if (instance->source->definition.decl && instance->source->is_device && !instance->is_prelude &&
        (instance->is_kernel || !instance->source->is_host))
        function_require(s, instance);
}

void template_declare(Sema *s, const AstDecl *decl) {
    if (decl->template_parameters.count == 0) {
        specialize(s, decl->inner);
        return;
    }
    const AstName *name = function_name(s, decl->inner);
    if (name)
        declare_pattern(s, decl, name);
}

void template_instantiate_explicitly(Sema *s, const AstDecl *decl) {
    Function *described, *instance = find_declared_instance(s, decl->inner, &described);
    if (!instance || decl->specifiers.count) // `extern template` promises that another file has it
        return;
    if (!instance->source->first_use.file)
        instance->source->first_use = described->span;
    VEC_PUSH(s->arena, &s->program->instantiations, (Instantiation){decl->span, instance});
    function_require(s, instance);
}
