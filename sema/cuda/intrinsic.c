/* Built-in variables and functions, which are declared when a program first names them. */
#include "sema/cuda/intrinsic.h"

#include "parser/pieces/prelude.h"
#include "sema/cuda/builtins.h"
#include "sema/decl/function.h"
#include "sema/names/lookup.h"
#include "sema/node.h"
#include "sema/warnings/format.h"

#include <math.h>

enum { WARP_SIZE = 32 };

/* NULL past the last kind, which ends a loop over them all. */
static const char *special_name(SpecialKind kind) {
    switch (kind) {
    case SPECIAL_THREAD_IDX: return "threadIdx";
    case SPECIAL_BLOCK_IDX: return "blockIdx";
    case SPECIAL_BLOCK_DIM: return "blockDim";
    case SPECIAL_GRID_DIM: return "gridDim";
    }
    return NULL;
}

static const Type *parameter_type(Sema *s, const Builtin *row, TypeKind kind) {
    if (kind != TYPE_POINTER)
        return type_basic(kind);
    if (row->takes_text)
        return type_pointer(s->c, type_qualified(s->c, type_basic(TYPE_CHAR), QUALIFIER_CONST));
    // A pointer to any object converts to this, however it is qualified.
    const Type *anything = type_qualified(s->c, type_basic(TYPE_VOID), QUALIFIER_CONST | QUALIFIER_VOLATILE);
    return type_pointer(s->c, anything);
}

/* Makes a row an ordinary function of the prelude's scope, so that lookup and calls need no case for it. */
static void declare_builtin(Sema *s, const char *name, const Builtin *row) {
    Type type = {.kind = TYPE_FUNCTION, .base = type_basic(row->result), .is_variadic = row->kind == BUILTIN_PRINTF};
    for (size_t i = 0; i < builtin_param_count(row); i++)
        VEC_PUSH(s->arena, &type.parameters, parameter_type(s, row, row->params[i]));

    Function *function = function_new(s, name, type_make(s->c, type), s->prelude, (Span){0});
    function->source->builtin = row;
    scope_declare(s, s->prelude, (Symbol){.kind = SYMBOL_FUNCTION, .name = name, .function = function});
}

void intrinsic_declare(Sema *s, const char *identifier) {
    if (map_get(&s->names_tried, identifier))
        return;
    map_put(s->arena, &s->names_tried, identifier, s);

    for (SpecialKind kind = 0; special_name(kind); kind++)
        if (strcmp(identifier, special_name(kind)) == 0)
            scope_declare(s, s->prelude, (Symbol){.kind = SYMBOL_SPECIAL, .name = identifier, .special = kind});
    if (strcmp(identifier, "warpSize") == 0) {
        Expr *value = node_integer(s, type_basic(TYPE_INT), WARP_SIZE, (Span){0});
        scope_declare(s, s->prelude, (Symbol){.kind = SYMBOL_CONSTANT, .name = identifier, .value = value});
    }
    const Builtin *row = builtin_find(identifier);
    if (row)
        declare_builtin(s, identifier, row);
}

void intrinsic_suggest(Suggestion *suggestion) {
    for (SpecialKind kind = 0; special_name(kind); kind++)
        text_suggest(suggestion, special_name(kind));
    text_suggest(suggestion, "warpSize");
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
        return node_error(s, span, "'%s' needs '.x', '.y' or '.z'", special_name(kind));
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

Expr *intrinsic_call(Sema *s, Expr *call) {
    switch (call->builtin->kind) {
    case BUILTIN_PRINTF:
        call->kind = EXPR_PRINTF;
        format_check(s, call);
        return call;
    case BUILTIN_INFINITY: return node_floating(s, call->type, INFINITY, call->span);
    case BUILTIN_NAN: return node_floating(s, call->type, NAN, call->span);
    case BUILTIN_EXPECT: return call->arguments.items[0];
    case BUILTIN_INTRINSIC: // these are for codegen
    case BUILTIN_MATH:
    case BUILTIN_DRIVER:
    case BUILTIN_INSTRUCTION:
    case BUILTIN_PTX:
    case BUILTIN_ATOMIC:
    case BUILTIN_ATOMIC_CAS:
    case BUILTIN_BARRIER:
    case BUILTIN_NUMBERED_BARRIER:
    case BUILTIN_TEXTURE:
    case BUILTIN_LOAD_READ_ONLY:
    case BUILTIN_ADDRESS_IN:
    case BUILTIN_MEMCPY:
    case BUILTIN_MEMSET:
    case BUILTIN_ASSERT_FAIL:
    case BUILTIN_BLOCK_SCOPE:
    case BUILTIN_FAST_MATH: return call;
    }
    UNREACHABLE();
}
