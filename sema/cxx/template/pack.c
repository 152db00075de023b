/* Packs ([temp.variadic]). To expand `f(xs)...` is to check `f(xs)` once for each element of the pack, in a scope where
 * the name `xs` means that element alone. */
#include "parser/visit.h"
#include "sema/cxx/template/internal.h"
#include "sema/expr/expr.h"
#include "sema/names/lookup.h"
#include "sema/node.h"

void pack_declare(Sema *s, const char *name, Span span, SymbolVec elements) {
    scope_declare(s, s->at.scope, (Symbol){.kind = SYMBOL_PACK, .name = name, .span = span, .elements = elements});
}

/* The pack of that name, even within an expansion of it; or NULL. */
static Symbol *pack_named(Sema *s, const AstName *name) {
    Symbol *symbol = name->is_global ? NULL : lookup_peek(s, name->parts.items[0].identifier);
    if (!symbol)
        return NULL;
    return symbol->kind == SYMBOL_PACK ? symbol : symbol->pack;
}

/* ---- Walking through the elements ---- */

typedef struct Finder {
    AstVisitor visitor;
    Sema *s;
    SymbolVec packs;
    bool names_parameter; // of a template, or anything else that an instance declares
} Finder;

/* [temp.dep.type]. A class that a function defines is not dependent to nvcc, whatever it holds. */
static bool depends_on_parameter(const Symbol *symbol) {
    if (!symbol->is_instantiated || symbol->kind != SYMBOL_TYPE)
        return symbol->is_instantiated;
    const Record *record = symbol->type->record;
    bool is_local_class = record && record->name == symbol->name && record->scope->parent->kind == SCOPE_BLOCK;
    return !symbol->is_independent && !is_local_class;
}

static void note_name(AstVisitor *visitor, const AstName *name) {
    Finder *finder = (Finder *)visitor;
    const Symbol *symbol = name->is_global ? NULL : lookup_peek(finder->s, name->parts.items[0].identifier);
    if (symbol && depends_on_parameter(symbol))
        finder->names_parameter = true;

    Symbol *pack = pack_named(finder->s, name);
    for (size_t i = 0; i < finder->packs.count; i++)
        if (finder->packs.items[i] == pack)
            return;
    if (pack)
        VEC_PUSH(finder->s->arena, &finder->packs, pack);
}

static Finder finder_of_packs(Sema *s) {
    return (Finder){.visitor = {.name = note_name, .skips_expansions = true}, .s = s};
}

static bool is_open(const Symbol *pack) {
    for (size_t i = 0; i < pack->elements.count; i++)
        if (pack->elements.items[i]->is_expansion)
            return true;
    return false;
}

/* In a member template's pattern, a pack of the class is known and one of the member's is not. Nothing is deduced from
 * a mixture, so the known one can be taken for one opaque element. */
static Symbol *blurred(Sema *s, const Symbol *pack) {
    Symbol element = {.kind = SYMBOL_TYPE, .name = pack->name, .is_expansion = true};
    element.type = dependent_opaque(s, pack->name, pack->name);
    Symbol copy = *pack;
    copy.elements = (SymbolVec){0};
    VEC_PUSH(s->arena, &copy.elements, arena_copy(s->arena, &element, sizeof element));
    return arena_copy(s->arena, &copy, sizeof copy);
}

/* A pack that doubles with each instance would fill the memory long before the instances were too many. */
static bool is_within_limit(Sema *s, size_t length, Span span) {
    Templates *templates = templates_of(s);
    templates->pack_element_count += length;
    if (templates->pack_element_count <= MAX_PACK_ELEMENTS)
        return true;
    sema_stop(s, span, "the program is past the limit of %d elements of packs to expand", MAX_PACK_ELEMENTS);
    return false;
}

static PackWalk start(Sema *s, SymbolVec packs, Span span) {
    PackWalk expansion = {.packs = packs, .outer = s->at.scope};
    if (packs.count == 0) {
        sema_error(s, span, "'...' needs a parameter pack to expand, and '%s' names none", sema_text(s, span));
        expansion.has_failed = true;
        return expansion;
    }

    bool has_open_pack = false;
    for (size_t i = 0; i < packs.count; i++)
        has_open_pack |= is_open(packs.items[i]);
    for (size_t i = 0; i < packs.count && has_open_pack; i++)
        if (!is_open(packs.items[i]))
            packs.items[i] = blurred(s, packs.items[i]);

    expansion.length = packs.items[0]->elements.count;
    expansion.has_failed = !is_within_limit(s, expansion.length, span);
    for (size_t i = 1; i < packs.count && !expansion.has_failed; i++) {
        const Symbol *other = packs.items[i];
        if (other->elements.count == expansion.length)
            continue;
        sema_error(s, span, "'%s' and '%s' are expanded together, but have %zu and %zu elements", packs.items[0]->name,
                   other->name, expansion.length, other->elements.count);
        expansion.has_failed = true;
    }
    return expansion;
}

PackWalk pack_expand_type(Sema *s, const AstType *pattern) {
    Finder finder = finder_of_packs(s);
    ast_visit_type(&finder.visitor, pattern);
    return start(s, finder.packs, pattern->span);
}

PackWalk pack_expand(Sema *s, const AstName *name, const AstExpr *value, Span span) {
    Finder finder = finder_of_packs(s);
    ast_visit_name(&finder.visitor, name);
    ast_visit_expr(&finder.visitor, value);
    return start(s, finder.packs, span);
}

bool pack_next(Sema *s, PackWalk *expansion) {
    s->at.scope = expansion->outer;
    if (expansion->has_failed || expansion->next == expansion->length)
        return false;

    s->at.scope = scope_new(s, SCOPE_TEMPLATE, expansion->outer);
    for (size_t i = 0; i < expansion->packs.count; i++) {
        Symbol *pack = expansion->packs.items[i];
        Symbol element = *pack->elements.items[expansion->next];
        element.name = pack->name;
        element.pack = pack;
        expansion->is_open = element.is_expansion;
        scope_declare(s, s->at.scope, element);
    }
    expansion->next++;
    return true;
}

TypeVec pack_base_types(Sema *s, const AstBase *ast, bool *is_dependent) {
    Finder finder = {.visitor.name = note_name, .s = s};
    ast_visit_type(&finder.visitor, ast->type);
    *is_dependent = finder.names_parameter;

    TypeVec types = {0};
    if (!ast->is_expansion) {
        VEC_PUSH(s->arena, &types, declarator_type_name(s, ast->type));
        return types;
    }
    for (PackWalk expansion = pack_expand_type(s, ast->type); pack_next(s, &expansion);)
        VEC_PUSH(s->arena, &types, declarator_type_name(s, ast->type));
    return types;
}

/* ---- Lists of expressions ---- */

static AstExpr *copy_of(Sema *s, const AstExpr *ast) {
    return arena_copy(s->arena, ast, sizeof *ast);
}

AstExpr *pack_checked_item(Sema *s, const AstExpr *ast) {
    if (ast->kind == AST_EXPR_STRING) // it may fill an array, and names nothing
        return copy_of(s, ast);
    if (ast->kind == AST_EXPR_DESIGNATED) {
        AstExpr *designated = copy_of(s, ast);
        designated->lhs = pack_checked_item(s, ast->lhs);
        return designated;
    }
    if (ast->kind != AST_EXPR_BRACES && ast->kind != AST_EXPR_PARENTHESES)
        return copy_of(s, &(AstExpr){.kind = AST_EXPR_CHECKED, .span = ast->span, .checked = expr_check(s, ast)});

    AstExpr *list = copy_of(s, expr_expand(s, ast));
    AstExprVec items = list->items;
    list->items = (AstExprVec){0};
    for (size_t i = 0; i < items.count; i++) {
        AstExpr *item = pack_checked_item(s, items.items[i]);
        VEC_PUSH(s->arena, &list->items, item);
    }
    return list;
}

/* Each item is checked at once, as only now does the pack's name mean the right element. */
static void expand_into(Sema *s, const AstExpr *pattern, AstExprVec *out) {
    PackWalk expansion = pack_expand(s, NULL, pattern, pattern->span);
    while (pack_next(s, &expansion)) {
        AstExpr *item = pack_checked_item(s, pattern);
        VEC_PUSH(s->arena, out, item);
    }
    if (expansion.has_failed)
        VEC_PUSH(s->arena, out, copy_of(s, &(AstExpr){.kind = AST_EXPR_ERROR, .span = pattern->span}));
}

const AstExpr *pack_expand_items(Sema *s, const AstExpr *list) {
    AstExpr *expanded = copy_of(s, list);
    expanded->has_expansion = false;
    expanded->items = (AstExprVec){0};
    for (size_t i = 0; i < list->items.count; i++) {
        const AstExpr *item = list->items.items[i];
        if (item->kind == AST_EXPR_EXPANSION) {
            expand_into(s, item->lhs, &expanded->items);
            continue;
        }
        AstExpr *kept = copy_of(s, item->kind == AST_EXPR_BRACES ? expr_expand(s, item) : item);
        if (item->kind == AST_EXPR_DESIGNATED && item->lhs->kind == AST_EXPR_BRACES)
            kept->lhs = copy_of(s, expr_expand(s, item->lhs));
        VEC_PUSH(s->arena, &expanded->items, kept);
    }
    return expanded;
}

/* ---- Folds ---- */

static bool names_pack(Sema *s, const AstExpr *ast) {
    Finder finder = finder_of_packs(s);
    ast_visit_expr(&finder.visitor, ast);
    return finder.packs.count > 0;
}

/* [temp.variadic]p9: only three operators have a value for no operands. */
static Expr *empty_fold(Sema *s, const AstExpr *fold) {
    if (fold->op == OP_LOGICAL_AND || fold->op == OP_LOGICAL_OR)
        return node_integer(s, type_basic(TYPE_BOOL), fold->op == OP_LOGICAL_AND, fold->span);
    if (fold->op == OP_COMMA)
        return node_nothing(s, fold->span);
    return node_error(s, fold->span, "a fold of an empty pack over '%s' needs a value to start from",
                      ast_operator_spelling(fold->op));
}

static AstExpr *combine(Sema *s, const AstExpr *fold, AstExpr *lhs, AstExpr *rhs) {
    AstExpr *operation = copy_of(s, fold);
    operation->kind = fold->op_assigns ? AST_EXPR_ASSIGN : AST_EXPR_BINARY;
    operation->lhs = lhs;
    operation->rhs = rhs;
    return operation;
}

/* `(xs + ... + 0)` is `x1 + (x2 + 0)`, and `(0 + ... + xs)` is `(0 + x1) + x2`. */
static Expr *check_fold(Sema *s, const AstExpr *fold) {
    bool folds_right = !fold->rhs || names_pack(s, fold->lhs);
    AstExprVec operands = {0};
    if (!folds_right && fold->lhs)
        VEC_PUSH(s->arena, &operands, fold->lhs);
    expand_into(s, folds_right ? fold->lhs : fold->rhs, &operands);
    if (folds_right && fold->rhs)
        VEC_PUSH(s->arena, &operands, fold->rhs);
    if (operands.count == 0)
        return empty_fold(s, fold);

    size_t last = operands.count - 1;
    AstExpr *tree = operands.items[folds_right ? last : 0];
    for (size_t i = 1; i <= last; i++) {
        if (folds_right)
            tree = combine(s, fold, operands.items[last - i], tree);
        else
            tree = combine(s, fold, tree, operands.items[i]);
    }
    return expr_check(s, tree);
}

Expr *pack_check_expression(Sema *s, const AstExpr *ast) {
    if (ast->kind == AST_EXPR_FOLD)
        return check_fold(s, ast);
    if (ast->kind == AST_EXPR_EXPANSION) {
        sema_unsupported(s, ast->span, "expanding a pack here is not supported");
        return node_poison(s, ast->span);
    }
    const Symbol *pack = pack_named(s, ast->name);
    if (!pack)
        return node_error(s, ast->name->span, "'%s' is not a parameter pack", sema_text(s, ast->name->span));
    return node_integer(s, type_basic(TYPE_ULONG), pack->elements.count, ast->span);
}
