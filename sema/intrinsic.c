/* Built-in variables and functions, which are declared when a program first names them. */
#include "sema/intrinsic.h"

#include "parser/prelude.h"
#include "sema/builtins.h"
#include "sema/format.h"
#include "sema/function.h"
#include "sema/lookup.h"
#include "sema/node.h"

#include <math.h>

enum { WARP_SIZE = 32 };

static const char *const special_names[] = {
    [SPECIAL_THREAD_IDX] = "threadIdx",
    [SPECIAL_BLOCK_IDX] = "blockIdx",
    [SPECIAL_BLOCK_DIM] = "blockDim",
    [SPECIAL_GRID_DIM] = "gridDim",
};

typedef enum IntrinsicKind { INTRINSIC_PRINTF, INTRINSIC_INFINITY, INTRINSIC_NAN, INTRINSIC_EXPECT } IntrinsicKind;

/* A function that no row of the builtin table can describe: it is variadic, or its value is a constant. */
struct Intrinsic {
    const char *name;
    IntrinsicKind kind;
    TypeKind result, params[BUILTIN_MAX_PARAMS];
};

static const Intrinsic intrinsics[] = {
    {"printf", INTRINSIC_PRINTF, TYPE_INT, {TYPE_POINTER}},
    {"__builtin_inff", INTRINSIC_INFINITY, TYPE_FLOAT, {0}},
    {"__builtin_inf", INTRINSIC_INFINITY, TYPE_DOUBLE, {0}},
    {"__builtin_huge_valf", INTRINSIC_INFINITY, TYPE_FLOAT, {0}},
    {"__builtin_huge_val", INTRINSIC_INFINITY, TYPE_DOUBLE, {0}},
    {"__builtin_nanf", INTRINSIC_NAN, TYPE_FLOAT, {TYPE_POINTER}},
    {"__builtin_nan", INTRINSIC_NAN, TYPE_DOUBLE, {TYPE_POINTER}},
    {"__builtin_expect", INTRINSIC_EXPECT, TYPE_LONG, {TYPE_LONG, TYPE_LONG}},
};

static FunctionSource *declare_function(Sema *s, const char *name, TypeKind result, const TypeKind *params,
                                        const Type *pointee, bool is_variadic) {
    Type type = {.kind = TYPE_FUNCTION, .base = type_basic(result), .is_variadic = is_variadic};
    for (size_t i = 0; i < BUILTIN_MAX_PARAMS && params[i]; i++)
        VEC_PUSH(s->arena, &type.parameters,
                 params[i] == TYPE_POINTER ? type_pointer(s->c, pointee) : type_basic(params[i]));
    Function *function = function_new(s, name, type_make(s->c, type), s->prelude, (Span){0});
    scope_declare(s, s->prelude, (Symbol){.kind = SYMBOL_FUNCTION, .name = name, .function = function});
    return function->source;
}

void intrinsic_declare(Sema *s, const char *identifier) {
    if (map_get(&s->names_tried, identifier))
        return;
    map_put(s->arena, &s->names_tried, identifier, s);
    for (size_t kind = 0; kind < COUNT_OF(special_names); kind++)
        if (strcmp(identifier, special_names[kind]) == 0)
            scope_declare(s, s->prelude,
                          (Symbol){.kind = SYMBOL_SPECIAL, .name = identifier, .special = (SpecialKind)kind});
    if (strcmp(identifier, "warpSize") == 0) {
        Expr *value = node_integer(s, type_basic(TYPE_INT), WARP_SIZE, (Span){0});
        scope_declare(s, s->prelude, (Symbol){.kind = SYMBOL_CONSTANT, .name = identifier, .value = value});
    }
    const Builtin *row = builtin_find(identifier);
    if (row) {
        const Type *anything = type_qualified(s->c, type_basic(TYPE_VOID), QUALIFIER_CONST | QUALIFIER_VOLATILE);
        declare_function(s, identifier, row->result, row->params, anything, false)->builtin = row;
    }
    for (const Intrinsic *own = intrinsics; own < intrinsics + COUNT_OF(intrinsics); own++) {
        if (strcmp(identifier, own->name) != 0)
            continue;
        const Type *text = type_qualified(s->c, type_basic(TYPE_CHAR), QUALIFIER_CONST);
        declare_function(s, identifier, own->result, own->params, text, own->kind == INTRINSIC_PRINTF)->intrinsic = own;
    }
}

void intrinsic_suggest(Suggestion *suggestion) {
    for (size_t kind = 0; kind < COUNT_OF(special_names); kind++)
        text_suggest(suggestion, special_names[kind]);
    text_suggest(suggestion, "warpSize");
    text_suggest(suggestion, "printf");
    for (size_t i = 0; builtin_at(i); i++)
        text_suggest(suggestion, builtin_at(i)->name);
    for (size_t i = 0; i < prelude_name_count; i++)
        text_suggest(suggestion, prelude_text + prelude_names[i].name);
}

static Expr *special_value(Sema *s, SpecialKind kind, uint32_t axis, Span span) {
    Expr *e = node_new(s, EXPR_SPECIAL, type_basic(TYPE_UINT), span);
    e->special = (Special){kind, axis};
    return e;
}

Expr *intrinsic_special(Sema *s, SpecialKind kind, Span span) {
    const Symbol *type =
        scope_find(s->prelude, kind == SPECIAL_THREAD_IDX || kind == SPECIAL_BLOCK_IDX ? "uint3" : "dim3");
    if (!type)
        return node_error(s, span, "'%s' needs '.x', '.y' or '.z'", special_names[kind]);
    Expr *e = node_new(s, EXPR_AGGREGATE, type->type, span);
    for (uint32_t axis = 0; axis < 3; axis++)
        VEC_PUSH(s->arena, &e->aggregate.parts,
                 (Part){.offset = axis * sizeof(uint32_t), .count = 1, .value = special_value(s, kind, axis, span)});
    return e;
}

Expr *intrinsic_special_member(Sema *s, const AstExpr *ast) {
    if (ast->kind != AST_EXPR_MEMBER || ast->lhs->kind != AST_EXPR_NAME)
        return NULL;
    SymbolVec found = lookup_name(s, ast->lhs->name);
    if (!found.count || found.items[0]->kind != SYMBOL_SPECIAL)
        return NULL;
    const AstNamePart *member = lookup_last_part(ast->name);
    int letter = member->identifier[1] ? 0 : member->identifier[0];
    if (letter >= 'x' && letter <= 'z')
        return special_value(s, found.items[0]->special, (uint32_t)(letter - 'x'), ast->span);
    if (letter >= 'X' && letter <= 'Z')
        return node_error(s, member->span, "'%s' has no member named '%c'; did you mean '%c'?", found.items[0]->name,
                          letter, letter - 'X' + 'x');
    return node_error(s, member->span, "'%s' has no member named '%s'; it has 'x', 'y' and 'z'", found.items[0]->name,
                      member->identifier);
}

Expr *intrinsic_function_name(Sema *s, const AstName *name) {
    const char *identifier = lookup_last_part(name)->identifier;
    bool is_pretty = strcmp(identifier, "__PRETTY_FUNCTION__") == 0;
    if (!s->at.body || (!is_pretty && strcmp(identifier, "__func__") != 0 && strcmp(identifier, "__FUNCTION__") != 0))
        return NULL;
    const Function *function = s->at.body->function;
    const char *text = function->source->role == ROLE_CONSTRUCTOR ? sema_spell(s, function->source->home->record->type)
                                                                  : function->name;
    if (is_pretty)
        text = arena_printf(s->arena, "%s %s(%s)", sema_spell(s, function->type->base), function->source_name,
                            type_spell_parameters(s->c, function->type));
    return node_string(s, text, strlen(text), name->span);
}

Expr *intrinsic_call(Sema *s, const Intrinsic *intrinsic, Expr *call) {
    switch (intrinsic->kind) {
    case INTRINSIC_PRINTF:
        call->kind = EXPR_PRINTF;
        call->function = NULL;
        format_check(s, call);
        return call;
    case INTRINSIC_INFINITY: return node_floating(s, call->type, INFINITY, call->span);
    case INTRINSIC_NAN: return node_floating(s, call->type, NAN, call->span);
    case INTRINSIC_EXPECT: return call->arguments.items[0];
    }
    UNREACHABLE();
}
