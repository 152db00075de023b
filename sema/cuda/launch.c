/* A launch from device code is checked as a call of the kernel, which chooses among overloads and converts the
 * arguments. Then it becomes a call of the prelude (device_runtime.cuh), which passes them on to the host:
 *
 *     k<<<g, b>>>(x)    is    __minicu_chevrons(g, b).launch("k", x) */
#include "sema/cuda/launch.h"

#include "sema/cxx/cxx.h"
#include "sema/decl/function.h"
#include "sema/decl/init.h"
#include "sema/expr/call.h"
#include "sema/names/lookup.h"
#include "sema/names/mangle.h"
#include "sema/node.h"

/* nvcc too needs -rdc=true. Here it also means that there will be a host to serve the kernel. */
static bool require_device_link(Sema *s, const char *what, const char *otherwise, Span span) {
    if (s->c->relocatable_id || s->at.is_unevaluated)
        return true;
    sema_unsupported(s, span, "%s is not supported except in a whole program that is built with -rdc=true%s", what,
                     otherwise);
    return false;
}

bool launch_allows_call(Sema *s, const Function *function, Span span) {
    const char *name = function->name;
    bool is_api = source_is_prelude(s->c, function->span) && strncmp(name, "cuda", strlen("cuda")) == 0;
    if (!is_api || strcmp(name, "cudaGraphSetConditional") == 0)
        return true;
    bool is_heap = strcmp(name, "cudaMalloc") == 0 || strcmp(name, "cudaFree") == 0;
    const char *otherwise = is_heap ? "; other device code allocates with 'malloc' and 'free'" : "";
    return require_device_link(s, arena_printf(s->arena, "'%s' in device code", name), otherwise, span);
}

static Expr *check_configuration(Sema *s, const AstExpr *ast) {
    if (ast->items.count < 2 || ast->items.count > 4)
        return node_error(s, ast->span, "a launch is written 'kernel<<<grid, block[, shared bytes[, stream]]>>>(...)'");
    SymbolVec chevrons = lookup_within(s, s->prelude, compilation_intern(s->c, "__minicu_chevrons"));
    AstExpr list = {.kind = AST_EXPR_PARENTHESES, .span = ast->span, .items = ast->items};
    return init_temporary(s, chevrons.items[0]->type, &list, ast->span);
}

Expr *launch_check(Sema *s, const AstExpr *ast) {
    if (!require_device_link(s, "launching a kernel from device code", "", ast->span))
        return node_poison(s, ast->span);
    Expr *configuration = check_configuration(s, ast);
    Expr *call = call_check_kernel(s, ast->lhs);
    if (node_is_poison(configuration) || node_is_poison(call))
        return node_poison(s, ast->span);
    Function *kernel = call->kind == EXPR_CALL ? call->function : NULL;
    if (!kernel || !kernel->is_kernel)
        return node_error(s, ast->lhs->lhs->span, "'%s' is no kernel, so it cannot be launched; declare it __global__",
                          sema_text(s, ast->lhs->lhs->span));

    function_require(s, kernel);
    const char *name = mangle_kernel(s, kernel);
    kernel->source->launched_as = name;
    Call request = {.span = ast->span, .name = compilation_intern(s->c, "launch"), .object = configuration};
    request.candidates = lookup_within(s, configuration->type->record->scope, request.name);
    VEC_PUSH(s->arena, &request.arguments, argument_of(node_string(s, name, strlen(name), ast->span)));
    for (size_t i = 0; i < call->arguments.count; i++) {
        call->arguments.items[i]->is_designator = false; // the parameter is a pointer, and not the function
        VEC_PUSH(s->arena, &request.arguments, argument_of(call->arguments.items[i]));
    }
    return overload_call(s, &request);
}
