/* Function templates ([temp.fct]). An instance starts as a signature alone, which is all that overload resolution
 * needs. It gets its body only if it is chosen, and device code reaches it. */
#include "sema/decl/function.h"
#include "sema/cxx/template/internal.h"
#include "sema/decl/decl.h"
#include "sema/names/lookup.h"

/* Reads the function that `decl` declares, in the current scope. NULL after an error. */
static Function *describe(Sema *s, const AstDecl *decl, Declared *declared) {
    const AstInitDeclarator *ast = &decl->declarators.items[0];
    Specifiers specifiers = decl_specifiers_for(s, specifiers_check(s, &decl->specifiers, false), ast);
    *declared = declarator_apply(s, &specifiers, ast->declarator);
    if (declared->type->kind != TYPE_FUNCTION)
        return NULL;
    return function_describe(s, decl, &specifiers, *declared);
}

/* The same for a template's text, whose parameters are declared in the current scope. */
static Function *describe_text(Sema *s, TemplateText text, Declared *declared) {
    for (size_t i = 0; i < text.typedefs.count; i++) {
        Trap trap = {0}; // one that cannot be read matters only if it is used
        Trap *outer = s->at.trap;
        s->at.trap = &trap;
        decl_check(s, text.typedefs.items[i], NULL);
        s->at.trap = outer;
    }
    return describe(s, text.decl, declared);
}

/* ---- Declaring ---- */

Template *function_template_read(Sema *s, TemplateText text, const char **problem) {
    Visit visit;
    Declared declared;
    visit_pattern(s, &visit, text);
    TypeVec parameter_types = parameters_types(s, text.parameters);
    Function *prototype = describe_text(s, text, &declared);
    *problem = visit_end(s, &visit);
    if (!prototype)
        return NULL;

    Template *pattern = template_new(s, TEMPLATE_FUNCTION, declared.part, prototype->source->home, text);
    pattern->name = prototype->name;
    pattern->prototype = prototype;
    pattern->parameter_types = parameter_types;
    if (prototype->source->definition.decl)
        pattern->definition = text;
    return pattern;
}

static bool have_same_outline(const Template *a, const Template *b) {
    AstTemplateParameterVec ours = a->declarations.items[0].parameters;
    AstTemplateParameterVec theirs = b->declarations.items[0].parameters;
    bool is_same = ours.count == theirs.count;
    for (size_t i = 0; is_same && i < ours.count; i++)
        is_same = ours.items[i].kind == theirs.items[i].kind && ours.items[i].is_pack == theirs.items[i].is_pack;
    return is_same && a->prototype->type->parameters.count == b->prototype->type->parameters.count &&
           a->prototype->source->self_qualifiers == b->prototype->source->self_qualifiers;
}

/* [temp.over.link]: unlike a plain function's, a template's signature includes its result. */
static bool have_same_signature(const Template *a, const Template *b) {
    for (size_t i = 0; i < a->parameter_types.count; i++)
        if (a->parameter_types.items[i] && !type_equal(a->parameter_types.items[i], b->parameter_types.items[i]))
            return false;
    return function_same_signature(a->prototype, b->prototype) &&
           type_equal(a->prototype->type->base, b->prototype->type->base);
}

/* The symbol of the template that `later` declares again, or NULL. A qualified name can declare nothing new, so if
 * only one template is like it, that is the one, even if a dependent expression in it is spelt otherwise. */
static Symbol *find_earlier(const Template *later, bool is_qualified) {
    Symbol *similar = NULL;
    size_t similar_count = 0;
    for (Symbol *old = map_get(&later->home->names, later->name); old; old = old->next) {
        if (old->kind != SYMBOL_TEMPLATE || !have_same_outline(old->pattern, later))
            continue;
        if (old->pattern->definition.decl && later->definition.decl && !is_qualified)
            continue; // two definitions may differ in what an alias has thrown away
        if (have_same_signature(old->pattern, later))
            return old;
        similar = old;
        similar_count++;
    }
    return is_qualified && similar_count == 1 ? similar : NULL;
}

static Symbol *enter_in_scope(Sema *s, Template *pattern) {
    const Function *prototype = pattern->prototype;
    if (prototype->is_kernel)
        VEC_PUSH(s->arena, &s->kernel_templates, pattern);
    if (prototype->source->role == ROLE_CONSTRUCTOR) {
        pattern->home->record->has_constructor = true;
        pattern->home->record->needs_construction = true;
    }
    Symbol symbol = {SYMBOL_TEMPLATE, pattern->name, pattern->span, .pattern = pattern};
    symbol.is_hidden = prototype->source->befriended_by != NULL;
    return scope_declare(s, pattern->home, symbol);
}

void function_template_declare(Sema *s, TemplateText text) {
    const AstName *name = declared_name(text.decl);
    if (lookup_last_part(name)->has_arguments) {
        sema_error(s, name->span, "a function template cannot be partially specialised; overload it instead");
        return;
    }
    const char *problem;
    Template *later = function_template_read(s, text, &problem);
    if (!later) {
        sema_error(s, name->span, "%s", problem ? problem : "expected a function");
        return;
    }

    Symbol *symbol = find_earlier(later, lookup_is_qualified(name));
    if (symbol) {
        VEC_PUSH(s->arena, &symbol->pattern->declarations, text);
        symbol->pattern->prototype->source->is_device |= later->prototype->source->is_device;
        if (later->definition.decl && !symbol->pattern->is_replaced)
            symbol->pattern->definition = text;
    } else if (lookup_is_qualified(name) && !later->prototype->source->befriended_by) {
        sema_error(s, name->span, "no template '%s' has been declared with this signature",
                   later->prototype->source_name);
        return;
    } else {
        symbol = enter_in_scope(s, later);
    }
    scope_note_declaration(s, symbol, later->prototype->source->befriended_by);
}

void function_template_replace(Sema *s, TemplateText text) {
    function_template_declare(s, text);
    const char *problem;
    const Template *later = function_template_read(s, text, &problem);
    Symbol *symbol = later ? find_earlier(later, true) : NULL;
    if (!symbol)
        return;
    if (later->definition.decl || !symbol->pattern->is_replaced) // a mere declaration takes the class's own away too
        symbol->pattern->definition = later->definition;
    symbol->pattern->is_replaced = true;
}

/* ---- Instances ---- */

/* The parameters are bound, in the current scope. */
static Function *find_or_make_instance(Sema *s, Template *pattern, TemplateArgumentVec arguments) {
    const char *identity = arguments_identity(s, arguments);
    Function *instance = map_get(&pattern->instances, identity);
    if (instance)
        return instance;

    Declared declared;
    instance = describe_text(s, pattern->declarations.items[0], &declared);
    if (!instance || s->at.trap->message)
        return NULL;
    instance->source_name = arguments_spell(s, instance->source_name, arguments);
    FunctionSource *source = instance->source;
    source->pattern = pattern;
    source->arguments = arguments;
    source->access = pattern->prototype->source->access;
    source->is_device |= pattern->prototype->source->is_device; // which a later declaration may have said
    source->definition = (Definition){0};                       // a specialisation may yet give it another
    map_put(s->arena, &pattern->instances, identity, instance);
    return instance;
}

/* [temp.deduct]p8: if the signature cannot be made from the arguments, that is no error. The template just takes no
 * part in this overload resolution (SFINAE). */
static Function *substitute(Sema *s, Template *pattern, const Deduction *d, const char **problem) {
    *problem = d->problem;
    if (*problem)
        return NULL;
    Visit visit;
    *problem = "its signature is not valid";
    if (!visit_begin(s, &visit, FOR_TRIAL, pattern->declarations.items[0], pattern->prototype->source_name))
        return NULL;

    s->at.scope->tried = pattern->name;
    const FunctionSource *source = pattern->prototype->source;
    visit.trap.needs_every_name = source->is_device || source->is_constexpr || pattern->is_written_guide;
    TemplateArgumentVec arguments = match_result(d);
    bool is_settled = parameters_settle(s, pattern, arguments) && !s->at.trap->message;
    Function *instance = is_settled ? find_or_make_instance(s, pattern, arguments) : NULL;
    const char *mistake = visit_end(s, &visit);
    if (instance || mistake)
        *problem = mistake;
    return instance;
}

/* [temp.deduct.call] is not tried on a template that could not take so many arguments. */
static bool could_take(const Function *prototype, size_t count) {
    size_t least = 0;
    size_t most = prototype->type->is_variadic ? SIZE_MAX : prototype->type->parameters.count;
    for (size_t i = 0; i < prototype->type->parameters.count; i++) {
        if (dependent_is(prototype->type->parameters.items[i], DEPENDENT_EXPANSION))
            most = SIZE_MAX;
        else if (!prototype->source->defaults.items[i])
            least++;
    }
    return count >= least && count <= most;
}

Function *template_instance(Sema *s, Template *pattern, TemplateArgumentVec given, ArgumentVec arguments,
                            const char **problem) {
    Deduction d = match_start(s, pattern, given);
    if (arguments.count > 0 && !could_take(pattern->prototype, arguments.count))
        d.problem = "it takes another number of arguments";
    if (arguments.count > 0) // there are none either when its address is taken
        deduce_from_call(&d, pattern->prototype->type->parameters, arguments);
    return substitute(s, pattern, &d, problem);
}

/* [temp.deduct.conv] */
Function *template_instance_for_conversion(Sema *s, Template *pattern, const Type *target, const char **problem) {
    const Type *result = pattern->prototype->type->base;
    const Type *wanted = type_without_reference(target);
    if (target->kind != TYPE_REFERENCE || result->kind != TYPE_REFERENCE)
        wanted = type_unqualified(s->c, wanted);

    Deduction d = match_start(s, pattern, (TemplateArgumentVec){0});
    if (match_is_open(&d, result))
        match_type(&d, type_without_reference(result), wanted, LEEWAY_QUALIFIERS);
    return substitute(s, pattern, &d, problem);
}

/* [temp.deduct.funcaddr], [temp.deduct.decl] */
Function *template_instance_of_type(Sema *s, Template *pattern, TemplateArgumentVec given, const Type *wanted,
                                    const char **problem) {
    const Type *type = pattern->prototype->type;
    Deduction d = match_start(s, pattern, given);
    if (match_is_open(&d, type))
        match_types(&d, type->parameters, wanted->parameters);
    bool is_auto =
        dependent_is(type_without_reference(type->base), DEPENDENT_AUTO) || declarator_is_dependent(wanted->base);
    if (!is_auto && match_is_open(&d, type->base))
        match_type(&d, type->base, wanted->base, LEEWAY_NONE);

    Function *instance = substitute(s, pattern, &d, problem);
    if (d.problem)
        *problem = NULL; // it is another template of that name
    return instance && type_equal_parameters(instance->type, wanted) ? instance : NULL;
}

void template_define_instance(Sema *s, Function *instance) {
    FunctionSource *source = instance->source;
    TemplateText text = source->pattern->definition;
    if (!text.decl || source->is_specialized)
        return;

    // The definition may name the parameters otherwise, and say more, such as `__launch_bounds__`.
    Visit visit;
    Declared declared;
    if (!visit_begin(s, &visit, FOR_TRIAL, text, instance->source_name))
        return;
    s->at.scope->tried = instance->name;
    parameters_bind(s, text.parameters, source->arguments);
    const Function *defined = describe(s, text.decl, &declared);
    const char *problem = visit_end(s, &visit);
    if (!defined || problem || s->is_stopped) { // a limit may have cut its parameters short
        sema_error(s, instance->span, "%s", problem ? problem : "expected a function");
        return;
    }
    function_merge(s, instance, defined);
}

/* ---- Naming an instance by its declaration ---- */

static bool has_poison(const Type *function) {
    for (size_t i = 0; i < function->parameters.count; i++)
        if (type_is_poison(function->parameters.items[i]))
            return true;
    return false;
}

/* What `symbol` has that `described` declares: an instance of it, or itself if it is a method of a class's instance. */
static Function *declared_by(Sema *s, const Symbol *symbol, const Function *described, const AstNamePart *part,
                             TemplateArgumentVec given, const char **problem) {
    Function *function = NULL;
    if (symbol->kind == SYMBOL_TEMPLATE)
        function = template_instance_of_type(s, symbol->pattern, given, described->type, problem);
    else if (symbol->kind == SYMBOL_FUNCTION && symbol->function->source->home->origin && !part->has_arguments)
        function = symbol->function;
    return function && function_same_signature(function, described) ? function : NULL;
}

static bool is_better(Sema *s, const Function *a, const Function *b) {
    if (!a->source->pattern || !b->source->pattern)
        return !a->source->pattern;
    return deduce_is_more_special(s, a->source->pattern, b->source->pattern, SIZE_MAX);
}

/* The function that `decl` declares, and in `*described` what `decl` itself says. NULL after an error. */
static Function *find_declared(Sema *s, const AstDecl *decl, Function **described) {
    Declared declared;
    TemplateArgumentVec given = {0};
    *described = describe(s, decl, &declared);
    if (!*described || has_poison(declared.type) || !template_check_arguments(s, declared.part, &given))
        return NULL;

    SymbolVec found = lookup_within(s, declared.home, (*described)->name);
    Function *best = NULL;
    const char *reason = NULL;
    for (size_t i = 0; i < found.count; i++) {
        if (lookup_report_unusable(s, found.items[i], declared.span))
            return NULL;
        const char *problem = NULL;
        Function *function = declared_by(s, found.items[i], *described, declared.part, given, &problem);
        if (function && (!best || is_better(s, function, best)))
            best = function;
        if (problem)
            reason = problem;
    }
    if (!best)
        sema_error(s, declared.span, "no template named '%s' has an instance that takes (%s)%s%s", declared.name,
                   type_spell_parameters(s->c, declared.type), reason ? ": " : "", reason ? reason : "");
    return best;
}

void function_template_specialize(Sema *s, const AstDecl *decl) {
    Function *described;
    Function *function = find_declared(s, decl, &described);
    if (!function)
        return;
    FunctionSource *source = function->source;
    if (source->state != BODY_UNCHECKED && !source->is_specialized) {
        sema_error(s, described->span, "'%s' is specialised after it has been instantiated", function->source_name);
        return;
    }
    if (!source->is_specialized)
        source->definition = (Definition){0};
    function_merge(s, function, described);
    source->is_specialized = true;
    if (!source_is_prelude(s->c, described->span))
        function->is_prelude = false;
    if (!source_is_library(s->c, described->span))
        function->is_library = false;

    bool host_checks_it = source->is_host && !function->is_kernel;
    bool has_body = source->definition.decl && source->definition.decl->body;
    if (has_body && source->is_device && !function->is_library && !host_checks_it)
        function_require(s, function);
}

void function_template_instantiate(Sema *s, const AstDecl *outer) {
    Function *described;
    Function *function = find_declared(s, outer->inner, &described);
    bool is_extern = outer->specifiers.count > 0; // which promises that another file has it
    if (!function || is_extern)
        return;
    function_remember_use(s, function, described->span);
    VEC_PUSH(s->arena, &s->program->instantiations, (Instantiation){outer->span, function});
    if (function->source->is_device && function->source->pattern)
        function_require(s, function);
}
