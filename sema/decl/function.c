/* Declarations of functions, and CUDA's rules for them.
 *
 * A function may be declared many times and defined once, yet every call must reach the same Function. So each
 * declaration is first described on its own, and then either entered in its scope or merged into the one that is there.
 * Only the signature is read here. body.c checks the body, later.
 *
 * CUDA gives each function an execution space, which says where it runs and who may call it:
 *
 *     __global__    a kernel: it runs on the device, and the host launches it
 *     __device__    it runs on the device, and device code calls it
 *     __host__      it runs on the host. That is the default, and it may be combined with __device__ */
#include "sema/decl/function.h"

#include "sema/cuda/builtins.h"
#include "sema/cuda/launch.h"
#include "sema/cxx/cxx.h"
#include "sema/names/lookup.h"

enum { MAX_KERNEL_PARAMETER_BYTES = 32764, MAX_PARAMETER_BYTES_BEFORE_SM_70 = 4096 };

Function *function_new(Sema *s, const char *name, const Type *type, Scope *home, Span span) {
    FunctionSource *source = arena_alloc(s->arena, sizeof *source);
    *source = (FunctionSource){.home = home, .scope = home, .is_device = true};
    for (size_t i = 0; i < type->parameters.count; i++)
        VEC_PUSH(s->arena, &source->defaults, NULL);
    Function *function = arena_alloc(s->arena, sizeof *function);
    function->name = name;
    function->source_name = scope_qualify(s, home, name);
    function->span = span;
    function->type = type;
    function->is_prelude = scope_encloses(s->prelude, home);
    function->is_library = function->is_prelude || source_is_library(s->c, span);
    function->source = source;
    return function;
}

/* ---- Describing one declaration ---- */

/* A launch copies the arguments into one small buffer, where they lie as the fields of a struct would. */
static void check_kernel_parameters(Sema *s, const Function *kernel) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < kernel->type->parameters.count; i++) {
        const Type *parameter = kernel->type->parameters.items[i];
        bytes = align_up(bytes, type_alignment(parameter));
        bytes += type_size(parameter);
        if (parameter->kind == TYPE_LONG_DOUBLE)
            sema_unsupported(s, kernel->span, "'long double' is not supported as a kernel's parameter");
    }

    unsigned limit = s->c->arch >= 70 ? MAX_KERNEL_PARAMETER_BYTES : MAX_PARAMETER_BYTES_BEFORE_SM_70;
    if (bytes > limit)
        sema_error(s, kernel->span, "the parameters of '%s' take %llu bytes, over the limit of %u; pass a pointer",
                   kernel->name, (unsigned long long)bytes, limit);
}

static void check_kernel(Sema *s, const Function *kernel, const Specifiers *specifiers) {
    // Thousands of threads run a kernel, and the launch does not wait for them. There is no one result to give back.
    const Type *result = kernel->type->base;
    bool is_result_known = !type_is_poison(result) && result->kind != TYPE_DEPENDENT;
    if (is_result_known && result->kind != TYPE_VOID)
        sema_error(s, kernel->span, "the kernel '%s' must return 'void', not '%s'; write results through a pointer",
                   kernel->name, sema_spell(s, result));

    if (specifiers_have(specifiers, AST_SPEC_DEVICE) || specifiers_have(specifiers, AST_SPEC_HOST))
        sema_error(s, kernel->span, "a __global__ function cannot also be __device__ or __host__");
    if (kernel->source->role != ROLE_PLAIN)
        sema_error(s, kernel->span, "a method cannot be a __global__ function");
    check_kernel_parameters(s, kernel);
}

static Inlining inlining_of(const Specifiers *specifiers) {
    if (specifiers_have(specifiers, AST_SPEC_NOINLINE))
        return INLINE_NEVER;
    if (specifiers_have(specifiers, AST_SPEC_FORCEINLINE))
        return INLINE_ALWAYS;
    return INLINE_AS_FITS;
}

static bool is_lambda(const Function *function) {
    const Record *record = function->source->home->record;
    return record && record->closure;
}

static void read_specifiers(Sema *s, Function *function, const Specifiers *specifiers) {
    FunctionSource *source = function->source;
    function->is_kernel = specifiers_have(specifiers, AST_SPEC_GLOBAL);
    if (function->is_kernel) // which has no caller to take its lines from
        function->is_library = false;
    source->is_device = function->is_kernel || function->is_prelude || specifiers_have(specifiers, AST_SPEC_DEVICE);
    source->is_device |= s->c->is_device_by_default && !specifiers_have(specifiers, AST_SPEC_HOST);
    source->is_host = !source->is_device || specifiers_have(specifiers, AST_SPEC_HOST);

    function->launch_bounds = specifiers->launch_bounds;
    function->inlining = inlining_of(specifiers);
    source->is_constexpr = specifiers_have(specifiers, AST_SPEC_CONSTEXPR);
    source->is_explicit = specifiers_have(specifiers, AST_SPEC_EXPLICIT);
    source->is_declared = true;
    source->is_static = specifiers_have(specifiers, AST_SPEC_STATIC) && !source->home->record;
    source->is_inline =
        source->is_constexpr || specifiers_have(specifiers, AST_SPEC_INLINE) || function->inlining == INLINE_ALWAYS;
    source->is_extern_c = s->is_extern_c;
    source->access = s->access;
    if (is_lambda(function)) // [expr.prim.lambda.closure]p4: it is constexpr if it can be
        source->is_device = source->is_constexpr = true;

    if (specifiers_have(specifiers, AST_SPEC_SHARED) || specifiers_have(specifiers, AST_SPEC_CONSTANT))
        sema_error(s, function->span, "__shared__ and __constant__ are for variables, but '%s' is a function",
                   function->name);
}

/* What the parameter list says that the function's type does not: default arguments, and a method's `const`. */
static void read_parameter_list(Sema *s, Function *function, const AstDeclarator *list) {
    function->source->defaults_horizon = scope_horizon(s);
    size_t count = function->type->parameters.count;
    size_t written = list->parameters.count;
    bool follows_pack = false; // which is any number of parameters, so those after it are counted from the end
    for (size_t i = 0; i < written; i++) {
        const AstParameter *parameter = &list->parameters.items[i];
        follows_pack |= parameter->is_pack;
        size_t index = follows_pack ? count - (written - i) : i;
        if (parameter->default_value && index < count)
            function->source->defaults.items[index] = parameter->default_value;
    }
    function->source->self_qualifiers = specifiers_qualifiers(&list->qualifiers);
    function->source->method.takes_only_lvalue = list->ref_qualifier == AST_REF_LVALUE;
    function->source->method.takes_only_rvalue = list->ref_qualifier == AST_REF_RVALUE;
}

static void read_virtual_specifiers(Sema *s, Function *function, const AstDecl *decl, const Specifiers *specifiers) {
    Method *method = &function->source->method;
    method->is_virtual = specifiers_have(specifiers, AST_SPEC_VIRTUAL);
    method->is_override = specifiers_have(specifiers, AST_SPEC_OVERRIDE);
    method->is_final = specifiers_have(specifiers, AST_SPEC_FINAL);
    method->is_pure = decl->definition == AST_PURE;
    bool may_be_virtual = function->source->home->record;
    if (!may_be_virtual && (method->is_virtual || method->is_override || method->is_final || method->is_pure))
        sema_error(s, function->span, "only a method can be virtual");
}

/* [class.free]: these run when there is no object yet, or none any more, so they need not say `static`. */
static bool is_allocation_function(const char *name) {
    return strncmp(name, "operator new", strlen("operator new")) == 0 ||
           strncmp(name, "operator delete", strlen("operator delete")) == 0;
}

/* Keeps the body for later, with the place from which its names must be looked up. */
static void read_definition(Sema *s, Function *function, const AstDecl *decl) {
    FunctionSource *source = function->source;
    uint32_t horizon = scope_horizon_after_next(s); // so that it can call itself
    source->definition = (Definition){.decl = decl, .scope = source->scope, .horizon = horizon};
    source->is_deleted = decl->definition == AST_DELETED;
    source->is_defaulted = decl->definition == AST_DEFAULTED;
}

/* A friend, or a function that is declared within another, belongs to the namespace around it. */
static Scope *home_of(const Specifiers *specifiers, Declared declared) {
    bool moves_out = specifiers_have(specifiers, AST_SPEC_FRIEND) || declared.home->kind == SCOPE_BLOCK;
    if (moves_out && !declared.is_qualified)
        return scope_enclosing(declared.home, SCOPE_NAMESPACE);
    return declared.home;
}

Function *function_describe(Sema *s, const AstDecl *decl, const Specifiers *specifiers, Declared declared) {
    Scope *home = home_of(specifiers, declared);
    bool is_constructor = home->record && !specifiers->type && declared.name == home->record->name;
    bool is_conversion = strcmp(declared.name, CONVERSION_NAME) == 0;
    bool is_destructor = declared.name[0] == '~';
    if (!specifiers->type && !is_constructor && !is_conversion && !is_destructor) {
        const char *hint = specifiers_have(specifiers, AST_SPEC_GLOBAL) ? "; a kernel's is 'void'" : "";
        sema_error(s, declared.span, "'%s' needs a return type%s", declared.name, hint);
        return NULL;
    }

    Function *function = function_new(s, declared.name, declared.type, home, declared.span);
    if (home->record && !specifiers_have(specifiers, AST_SPEC_STATIC) && !is_allocation_function(declared.name))
        function->source->role = is_constructor ? ROLE_CONSTRUCTOR : ROLE_METHOD;
    if (is_constructor)
        function->name = compilation_intern(s->c, CONSTRUCTOR_NAME);
    if (is_destructor)
        function->name = compilation_intern(s->c, DESTRUCTOR_NAME);

    function->source->scope = declared.scope;
    if (specifiers_have(specifiers, AST_SPEC_FRIEND))
        function->source->befriended_by = scope_home(s->at.scope)->record;

    read_specifiers(s, function, specifiers);
    read_virtual_specifiers(s, function, decl, specifiers);
    if (declared.function) // there is no list if the type comes from a typedef
        read_parameter_list(s, function, declared.function);
    if (decl->kind == AST_DECL_FUNCTION)
        read_definition(s, function, decl);
    if (decl->kind == AST_DECL_FUNCTION && declared.home->record && !declared.is_qualified)
        function->source->is_inline = true; // as all is that is defined within a class
    if (function->is_kernel)
        check_kernel(s, function, specifiers);
    return function;
}

/* ---- Declaring it ---- */

/* [over.load]: overloads differ in their parameters. The result does not count, as a call could not choose by it. */
bool function_same_signature(const Function *a, const Function *b) {
    if (!type_equal_parameters(a->type, b->type))
        return false;
    if (a->source->self_qualifiers != b->source->self_qualifiers)
        return false;
    const Method *x = &a->source->method;
    const Method *y = &b->source->method;
    if (x->takes_only_lvalue != y->takes_only_lvalue || x->takes_only_rvalue != y->takes_only_rvalue)
        return false;

    bool is_conversion = strcmp(a->name, CONVERSION_NAME) == 0; // whose result is part of its name
    return !is_conversion || type_equal(a->type->base, b->type->base);
}

/* How `later` contradicts what is known of `function`, or NULL if it does not. */
static const char *contradiction(const Function *function, const Function *later) {
    if (function->source->definition.decl && later->source->definition.decl)
        return "is defined twice";
    if (!function->source->pattern && !type_equal(function->type->base, later->type->base))
        return "was declared before with another return type";
    if (function->is_kernel != later->is_kernel && function->source->is_device && later->source->is_device)
        return "is declared both __global__ and __device__";
    return NULL;
}

void function_merge(Sema *s, Function *function, const Function *later) {
    if (function->source->is_specialized && later->source->scope->is_of_class)
        return; // the definition for all instances, which this one does without
    const char *problem = contradiction(function, later);
    if (problem) {
        sema_error(s, later->span, "'%s' %s", function->source_name, problem);
        sema_note(s, function->span, "the earlier declaration is here");
        return;
    }

    FunctionSource *source = function->source;
    const FunctionSource *added = later->source;
    function->is_kernel |= later->is_kernel;
    source->is_device |= added->is_device;
    source->is_constexpr |= added->is_constexpr;
    source->is_inline |= added->is_inline;
    if (later->inlining != INLINE_AS_FITS)
        function->inlining = later->inlining;
    if (later->launch_bounds.max_threads)
        function->launch_bounds = later->launch_bounds;
    for (size_t i = 0; i < source->defaults.count; i++)
        if (added->defaults.items[i]) {
            source->defaults.items[i] = added->defaults.items[i];
            source->defaults_horizon = added->defaults_horizon;
        }

    if (added->definition.decl) {
        function->span = later->span;
        source->definition = added->definition;
        source->is_defaulted = added->is_defaulted;
        source->is_deleted = added->is_deleted;
    }
}

/* The member of the overload set that `function` declares again, or NULL. */
static Symbol *find_earlier(const Function *function) {
    Scope *home = function->source->home;
    for (Symbol *symbol = map_get(&home->names, function->name); symbol; symbol = symbol->next) {
        bool is_own = symbol->kind == SYMBOL_FUNCTION && (!home->record || symbol->function->source->home == home);
        if (is_own && function_same_signature(symbol->function, function))
            return symbol;
    }
    return NULL;
}

static Symbol *enter_in_scope(Sema *s, Function *function) {
    Scope *home = function->source->home;
    Symbol symbol = {.kind = SYMBOL_FUNCTION, .name = function->name, .span = function->span, .function = function};
    symbol.is_hidden = function->source->befriended_by != NULL;
    Symbol *added = scope_declare(s, home, symbol);
    if (home->record)
        class_add_method(s, function);
    return added;
}

/* The user's device functions are checked whether or not anything calls them. Any other body is checked only if device
 * code reaches it. In a .cu file, what the host can call too is checked by the host's compiler. */
static bool is_always_checked(const Sema *s, const Function *function) {
    const FunctionSource *source = function->source;
    bool has_body = source->definition.decl && source->definition.decl->body;
    bool host_checks_it = source->is_host && !function->is_kernel && s->unit->is_whole_program;
    if (!has_body || source->definition.scope->origin) // [temp.inst]p2: a member of an instance waits until it is used
        return false;
    return source->is_device && !function->is_library && !host_checks_it && !is_lambda(function);
}

void function_declare(Sema *s, Function *described, bool is_qualified) {
    Symbol *symbol = find_earlier(described);
    if (symbol) {
        function_merge(s, symbol->function, described);
    } else if (is_qualified && !scope_find(described->source->home, described->name)) {
        sema_error(s, described->span, "'%s' has not been declared, so it cannot be defined here",
                   described->source_name);
        return;
    } else {
        symbol = enter_in_scope(s, described);
    }

    scope_note_declaration(s, symbol, described->source->befriended_by);
    if (s->at.scope->kind == SCOPE_BLOCK) { // there it hides the overloads outside
        Symbol local = *symbol;
        local.is_in_block = true;
        scope_declare(s, s->at.scope, local);
    }
    if (s->c->relocatable_id && described->source->definition.decl)
        VEC_PUSH(s->arena, &s->program->definitions, symbol->function);
    if (is_always_checked(s, symbol->function))
        function_require(s, symbol->function);
}

void function_require(Sema *s, Function *function) {
    FunctionSource *source = function->source;
    if (function->is_kernel && !source->is_offered) {
        source->is_offered = true;
        VEC_PUSH(s->arena, &s->kernels, function);
    }
    if (source->definition.decl && !source->definition.decl->is_on_demand)
        VEC_PUSH(s->arena, &s->waiting, function);
}

/* ---- Using it ---- */

/* A mistake within a template or the prelude is explained by the chain of calls that led there. */
void function_remember_use(Sema *s, Function *function, Span span) {
    FunctionSource *source = function->source;
    if (source->first_use.file || (s->at.trap && source->origin))
        return;
    if (!s->at.trap)
        source->first_use = span;
    if (source->state == BODY_UNCHECKED) {
        bool is_template = source->pattern || source->scope->origin;
        source->origin = sema_new_origin(s, function->source_name, span, is_template);
    }
}

/* Reports what keeps device code from calling `function`, and returns whether anything does. */
static bool report_uncallable(Sema *s, const Function *function, Span span) {
    const FunctionSource *source = function->source;
    if (source->is_deleted && source->method.why_deleted) {
        sema_error(s, span, "'%s' has been deleted, as %s", function->source_name, source->method.why_deleted);
        return true;
    }
    if (source->is_deleted) {
        sema_error(s, span, "'%s' has been deleted", function->source_name);
        return true;
    }
    if (s->at.is_unevaluated)
        return false; // `sizeof(f())` calls nothing

    if (function->is_kernel) {
        sema_error(s, span, "device code cannot call the kernel '%s'; make it a __device__ function",
                   function->source_name);
        return true;
    }
    bool runs_on_device = source->is_device || source->is_constexpr || source->is_defaulted;
    if (!runs_on_device) {
        sema_error(s, span, "device code cannot call the host function '%s'; declare it __device__",
                   function->source_name);
        return true;
    }
    if (source->builtin && source->builtin->oldest_arch > s->c->arch) {
        sema_error(s, span, "'%s' needs a newer GPU; compile with -arch=sm_%u or later", function->name,
                   source->builtin->oldest_arch);
        return true;
    }
    return false;
}

bool function_use(Sema *s, Function *function, Span span) {
    function_remember_use(s, function, span);
    if (!launch_allows_call(s, function, span))
        return false;
    if (report_uncallable(s, function, span)) {
        sema_note(s, function->span, "'%s' is declared here", function->source_name);
        return false;
    }
    return true;
}
