/* Declarations of functions, and CUDA's rules for them. */
#include "sema/function.h"

#include "sema/builtins.h"
#include "sema/class.h"
#include "sema/lookup.h"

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
    function->source = source;
    return function;
}

static void check_kernel(Sema *s, Function *kernel, const Specifiers *specifiers) {
    const Type *type = kernel->type;
    uint64_t bytes = 0;
    for (size_t i = 0; i < type->parameters.count; i++) {
        const Type *parameter = type->parameters.items[i];
        bytes = align_up(bytes, type_alignment(parameter)) + type_size(parameter);
        if (parameter->kind == TYPE_LONG_DOUBLE)
            sema_unsupported(s, kernel->span, "'long double' is not supported as a kernel's parameter");
    }
    if (type->base->kind != TYPE_VOID && !type_is_poison(type->base) && type->base->kind != TYPE_DEPENDENT)
        sema_error(s, kernel->span, "the kernel '%s' must return 'void', not '%s'; write results through a pointer",
                   kernel->name, sema_spell(s, type->base));
    if (specifiers_have(specifiers, AST_SPEC_DEVICE) || specifiers_have(specifiers, AST_SPEC_HOST))
        sema_error(s, kernel->span, "a __global__ function cannot also be __device__ or __host__");
    if (kernel->source->role != ROLE_PLAIN)
        sema_error(s, kernel->span, "a method cannot be a __global__ function");
    unsigned most = s->c->arch >= 70 ? MAX_KERNEL_PARAMETER_BYTES : MAX_PARAMETER_BYTES_BEFORE_SM_70;
    if (bytes > most)
        sema_error(s, kernel->span, "the parameters of '%s' take %llu bytes, over the limit of %u; pass a pointer",
                   kernel->name, (unsigned long long)bytes, most);
}

static void read_specifiers(Sema *s, Function *function, const AstDecl *decl, const Specifiers *specifiers) {
    FunctionSource *source = function->source;
    function->is_kernel = specifiers_have(specifiers, AST_SPEC_GLOBAL);
    function->launch_bounds = specifiers->launch_bounds;
    function->inlining = specifiers_have(specifiers, AST_SPEC_NOINLINE)      ? INLINE_NEVER
                         : specifiers_have(specifiers, AST_SPEC_FORCEINLINE) ? INLINE_ALWAYS
                                                                             : INLINE_AS_FITS;
    bool is_defined = decl->kind == AST_DECL_FUNCTION;
    source->is_constexpr = specifiers_have(specifiers, AST_SPEC_CONSTEXPR);
    source->is_explicit = specifiers_have(specifiers, AST_SPEC_EXPLICIT);
    source->is_deleted = is_defined && decl->definition == AST_DELETED;
    source->is_defaulted = is_defined && decl->definition == AST_DEFAULTED;
    source->is_device = function->is_kernel || function->is_prelude || specifiers_have(specifiers, AST_SPEC_DEVICE);
    source->is_host = !source->is_device || specifiers_have(specifiers, AST_SPEC_HOST);
    source->is_extern_c = s->is_extern_c;
    source->access = s->access;
    source->scope = s->at.scope;
    if (is_defined)
        source->definition = (Definition){decl, s->at.scope, s->symbol_count + 1}; // it can see itself
    if (specifiers_have(specifiers, AST_SPEC_SHARED) || specifiers_have(specifiers, AST_SPEC_CONSTANT))
        sema_error(s, function->span, "__shared__ and __constant__ are for variables, but '%s' is a function",
                   function->name);
}

static void read_parameters(Function *function, const AstDeclarator *declarator) {
    for (size_t i = 0; declarator && i < function->type->parameters.count; i++)
        function->source->defaults.items[i] = declarator->parameters.items[i].default_value;
    function->source->self_qualifiers = declarator ? specifiers_qualifiers(&declarator->qualifiers) : 0;
}

Function *function_describe(Sema *s, const AstDecl *decl, const Specifiers *specifiers, Declared declared) {
    Scope *home = declared.home;
    if (!declared.is_qualified && (specifiers_have(specifiers, AST_SPEC_FRIEND) || home->kind == SCOPE_BLOCK))
        home = scope_enclosing(home, SCOPE_NAMESPACE);
    bool is_constructor = home->record && !specifiers->type && declared.name == home->record->name;
    bool is_conversion = strcmp(declared.name, CONVERSION_NAME) == 0;
    if (!specifiers->type && !is_constructor && !is_conversion && declared.name[0] != '~') {
        sema_error(s, declared.span, "'%s' needs a return type%s", declared.name,
                   specifiers_have(specifiers, AST_SPEC_GLOBAL) ? "; a kernel's is 'void'" : "");
        return NULL;
    }
    Function *function = function_new(s, declared.name, declared.type, home, declared.span);
    if (home->record && !specifiers_have(specifiers, AST_SPEC_STATIC))
        function->source->role = is_constructor ? ROLE_CONSTRUCTOR : ROLE_METHOD;
    if (is_constructor)
        function->name = compilation_intern(s->c, CONSTRUCTOR_NAME);
    Scope *written_in = s->at.scope;
    if (declared.is_qualified && written_in->kind != SCOPE_TEMPLATE)
        s->at.scope = home;
    read_specifiers(s, function, decl, specifiers);
    s->at.scope = written_in;
    read_parameters(function, declared.function);
    if (function->is_kernel)
        check_kernel(s, function, specifiers);
    return function;
}

bool function_same_signature(const Function *a, const Function *b) {
    return type_equal_parameters(a->type, b->type) && a->source->self_qualifiers == b->source->self_qualifiers &&
           (strcmp(a->name, CONVERSION_NAME) != 0 || type_equal(a->type->base, b->type->base));
}

void function_merge(Sema *s, Function *function, const Function *later) {
    FunctionSource *source = function->source;
    const FunctionSource *added = later->source;
    const char *problem = NULL;
    if (source->definition.decl && added->definition.decl)
        problem = "is defined twice";
    else if (!source->pattern && !type_equal(function->type->base, later->type->base))
        problem = "was declared before with another return type";
    else if (function->is_kernel != later->is_kernel && source->is_device && added->is_device)
        problem = "is declared both __global__ and __device__";
    if (problem) {
        sema_error(s, later->span, "'%s' %s", function->source_name, problem);
        sema_note(s, function->span, "the earlier declaration is here");
        return;
    }
    function->is_kernel |= later->is_kernel;
    source->is_device |= added->is_device;
    source->is_constexpr |= added->is_constexpr;
    if (later->inlining != INLINE_AS_FITS)
        function->inlining = later->inlining;
    if (later->launch_bounds.max_threads)
        function->launch_bounds = later->launch_bounds;
    for (size_t i = 0; i < source->defaults.count; i++)
        if (added->defaults.items[i])
            source->defaults.items[i] = added->defaults.items[i];
    if (added->definition.decl) {
        function->span = later->span;
        source->definition = added->definition;
        source->is_defaulted = added->is_defaulted;
        source->is_deleted = added->is_deleted;
    }
}

static Function *find_earlier(const Function *function) {
    for (const Symbol *old = map_get(&function->source->home->names, function->name); old; old = old->next)
        if (old->kind == SYMBOL_FUNCTION && function_same_signature(old->function, function))
            return old->function;
    return NULL;
}

void function_declare(Sema *s, Function *described, bool is_qualified) {
    FunctionSource *source = described->source;
    if (described->name[0] == '~') {
        class_declare_destructor(s, described);
        return;
    }
    Function *function = find_earlier(described);
    if (function) {
        function_merge(s, function, described);
    } else if (is_qualified && !scope_find(source->home, described->name)) {
        sema_error(s, described->span, "'%s' has not been declared, so it cannot be defined here",
                   described->source_name);
        return;
    } else {
        function = described;
        Symbol symbol = {.kind = SYMBOL_FUNCTION, .name = function->name, .span = function->span, .function = function};
        scope_declare(s, source->home, symbol);
        if (source->home->record)
            class_add_method(function);
    }
    // Other bodies are checked only if device code reaches them. In a .cu file, the host compiler checks what the
    // host can call.
    source = function->source;
    if (source->definition.decl && source->definition.decl->body && source->is_device && !function->is_prelude &&
        !(source->is_host && !function->is_kernel && s->unit->is_whole_program))
        function_require(s, function);
}

void function_require(Sema *s, Function *function) {
    if (function->is_kernel && !function->source->is_offered) {
        function->source->is_offered = true;
        VEC_PUSH(s->arena, &s->kernels, function);
    }
    if (function->source->definition.decl && !function->source->definition.decl->is_on_demand)
        VEC_PUSH(s->arena, &s->waiting, function);
}

bool function_use(Sema *s, Function *function, Span span) {
    FunctionSource *source = function->source;
    const Function *user = s->at.body ? s->at.body->function : NULL;
    if (!source->first_use.file && !s->at.trap) {
        source->first_use = span;
        source->first_user = user;
        source->depth = user ? user->source->depth + 1 : 0;
    }
    if (source->home->record)
        class_check_access(s, source->home->record, source->access, function->source_name, span);
    bool runs_on_device = source->is_device || source->is_constexpr || source->is_defaulted;
    if (source->is_deleted) {
        sema_error(s, span, "'%s' has been deleted", function->source_name);
    } else if (s->at.is_unevaluated) {
        return true;
    } else if (function->is_kernel) {
        sema_error(s, span, "device code cannot call the kernel '%s'; make it a __device__ function",
                   function->source_name);
    } else if (!runs_on_device) {
        sema_error(s, span, "device code cannot call the host function '%s'; declare it __device__",
                   function->source_name);
    } else if (source->builtin && source->builtin->oldest_arch > s->c->arch) {
        sema_error(s, span, "'%s' needs a newer GPU; compile with -arch=sm_%u or later", function->name,
                   source->builtin->oldest_arch);
    } else {
        return true;
    }
    sema_note(s, function->span, "'%s' is declared here", function->source_name);
    return false;
}
