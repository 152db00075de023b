/* The AST as an outline, for people to read. Two trees that differ must not look alike. */
#include "parser/labels.h"
#include "parser/parser.h"

static void add_expr(Compilation *c, Outline *parent, const char *role, const AstExpr *e);
static void add_type(Compilation *c, Outline *parent, const char *role, const AstType *type);
static void add_decl(Compilation *c, Outline *parent, const AstDecl *decl);

/* Notes on the label what a flag of the node says. */
static void mark(Compilation *c, Outline *node, bool is_set, const char *word) {
    if (is_set)
        outline_extend(c, node, " %s", word);
}

static Outline *last_child(const Outline *node) {
    return node->children.items[node->children.count - 1];
}

static void add_argument(Compilation *c, Outline *parent, const char *role, AstTemplateArgument argument) {
    if (argument.is_expansion)
        parent = outline_add(c, parent, NULL, (Span){0}, "expansion");
    add_type(c, parent, role, argument.type);
    add_expr(c, parent, role, argument.value);
}

/* A node labelled `what` and the name, with the name's template arguments under it. */
static Outline *add_named(Compilation *c, Outline *parent, const char *role, Span span, const char *what,
                          const AstName *name) {
    Text label = {.arena = &c->arena};
    Outline *node = outline_add(c, parent, role, span, "%s", what);
    if (!name)
        return node;
    text_printf(&label, "%s %s", what, name->is_global ? "::" : "");
    for (size_t i = 0; i < name->parts.count; i++) {
        const AstNamePart *part = &name->parts.items[i];
        text_printf(&label, "%s%s%s", i ? "::" : "", part->identifier, part->has_arguments ? "<>" : "");
        add_type(c, node, "scope", part->type);
        for (size_t n = 0; n < part->arguments.count; n++)
            add_argument(c, node, "argument", part->arguments.items[n]);
    }
    add_type(c, node, "to", name->conversion);
    node->label = text_string(&label);
    return node;
}

static Outline *add_new(Compilation *c, Outline *node, const AstNew *allocation) {
    mark(c, node, allocation->is_global, "global");
    add_expr(c, node, "placement", allocation->placement);
    add_type(c, node, NULL, allocation->type);
    add_expr(c, node, "length", allocation->length);
    add_expr(c, node, "initializer", allocation->initializer);
    return node;
}

static Outline *add_lambda(Compilation *c, Outline *node, const AstLambda *lambda) {
    for (size_t i = 0; i < lambda->captures.count; i++) {
        const AstCapture *capture = &lambda->captures.items[i];
        const char *label = label_of_capture(capture->kind, capture->by_reference);
        add_expr(c, add_named(c, node, NULL, capture->span, label, capture->name), NULL, capture->initializer);
    }
    mark(c, node, lambda->is_mutable, "mutable");
    add_decl(c, node, lambda->call);
    return node;
}

static Outline *add_expr_node(Compilation *c, Outline *parent, const char *role, const AstExpr *e) {
    Span at = e->span;
    switch (e->kind) {
    case AST_EXPR_INTEGER:
        return outline_add(c, parent, role, at, "integer %s", label_of_integer(&c->arena, e->integer));
    case AST_EXPR_FLOATING:
        if (e->floating.precision == AST_FLOAT)
            return outline_add(c, parent, role, at, "float %.9g", e->floating.value);
        if (e->floating.precision == AST_LONG_DOUBLE)
            return outline_add(c, parent, role, at, "long double %.17g", e->floating.value);
        return outline_add(c, parent, role, at, "double %.17g", e->floating.value);
    case AST_EXPR_CHARACTER: return outline_add(c, parent, role, at, "character %d", (int)e->integer.value);
    case AST_EXPR_BOOLEAN: return outline_add(c, parent, role, at, "%s", e->integer.value ? "true" : "false");
    case AST_EXPR_STRING:
        return outline_add(c, parent, role, at, "string \"%s\"", label_of_string(&c->arena, e->string));
    case AST_EXPR_NULLPTR: return outline_add(c, parent, role, at, "nullptr");
    case AST_EXPR_THIS: return outline_add(c, parent, role, at, "this");
    case AST_EXPR_NAME: return add_named(c, parent, role, at, "name", e->name);
    case AST_EXPR_UNARY:
        return outline_add(c, parent, role, at, "%s %s", e->op >= OP_POST_INCREMENT ? "postfix" : "unary",
                           ast_operator_spelling(e->op));
    case AST_EXPR_BINARY: return outline_add(c, parent, role, at, "binary %s", ast_operator_spelling(e->op));
    case AST_EXPR_ASSIGN: return outline_add(c, parent, role, at, "assign %s=", ast_operator_spelling(e->op));
    case AST_EXPR_CONDITIONAL: return outline_add(c, parent, role, at, "conditional");
    case AST_EXPR_CALL: return outline_add(c, parent, role, at, "call");
    case AST_EXPR_LAUNCH: return outline_add(c, parent, role, at, "launch");
    case AST_EXPR_INDEX: return outline_add(c, parent, role, at, "index");
    case AST_EXPR_MEMBER: return add_named(c, parent, role, at, "member", e->name);
    case AST_EXPR_ARROW: return add_named(c, parent, role, at, "arrow", e->name);
    case AST_EXPR_CAST: return outline_add(c, parent, role, at, "%s", label_of_cast(e->cast));
    case AST_EXPR_CONSTRUCT: return outline_add(c, parent, role, at, "construct");
    case AST_EXPR_SIZEOF: return outline_add(c, parent, role, at, "sizeof");
    case AST_EXPR_ALIGNOF: return outline_add(c, parent, role, at, "alignof");
    case AST_EXPR_OFFSETOF: return outline_add(c, parent, role, at, "offsetof");
    case AST_EXPR_BRACES: return outline_add(c, parent, role, at, "braces");
    case AST_EXPR_PARENTHESES: return outline_add(c, parent, role, at, "parentheses");
    case AST_EXPR_DESIGNATED: return add_named(c, parent, role, at, "designated", e->name);
    case AST_EXPR_NEW: return add_new(c, outline_add(c, parent, role, at, "new"), e->allocation);
    case AST_EXPR_DELETE: return outline_add(c, parent, role, at, "delete%s", e->deletion.is_array ? "[]" : "");
    case AST_EXPR_LAMBDA: return add_lambda(c, outline_add(c, parent, role, at, "lambda"), e->lambda);
    case AST_EXPR_EXPANSION: return outline_add(c, parent, role, at, "expansion");
    case AST_EXPR_PACK_SIZE: return add_named(c, parent, role, at, "sizeof...", e->name);
    case AST_EXPR_FOLD:
        return outline_add(c, parent, role, at, "fold %s%s", ast_operator_spelling(e->op), e->op_assigns ? "=" : "");
    case AST_EXPR_CHECKED:
    case AST_EXPR_UNSUPPORTED:
    case AST_EXPR_ERROR: return outline_add(c, parent, role, at, "error");
    }
    UNREACHABLE();
}

static void add_exprs(Compilation *c, Outline *parent, AstExprVec list) {
    for (size_t i = 0; i < list.count; i++)
        add_expr(c, parent, NULL, list.items[i]);
}

static void add_expr(Compilation *c, Outline *parent, const char *role, const AstExpr *e) {
    if (!e)
        return;
    Outline *node = add_expr_node(c, parent, role, e);
    if (e->kind == AST_EXPR_CONDITIONAL)
        add_expr(c, node, NULL, e->condition);
    if (e->kind >= AST_EXPR_CAST && e->kind <= AST_EXPR_OFFSETOF)
        add_type(c, node, NULL, e->type);
    add_expr(c, node, NULL, e->lhs);
    add_expr(c, node, NULL, e->rhs);
    if (e->kind == AST_EXPR_CALL || e->kind == AST_EXPR_LAUNCH || e->kind == AST_EXPR_BRACES ||
        e->kind == AST_EXPR_PARENTHESES)
        add_exprs(c, node, e->items);
}

static void add_specifiers(Compilation *c, Outline *parent, AstSpecifierVec specifiers);

static void add_record(Compilation *c, Outline *parent, const AstRecord *record) {
    Outline *node = add_named(c, parent, NULL, record->span, label_of_record(record->kind), record->name);
    mark(c, node, record->is_final, "final");
    mark(c, node, record->has_body && record->members.count == 0, "{}");
    if (record->pack)
        outline_extend(c, node, " pack(%u)", record->pack);
    add_specifiers(c, node, record->attributes);
    for (size_t i = 0; i < record->bases.count; i++) {
        const AstBase *base = &record->bases.items[i];
        add_type(c, node, label_of_access(base->access), base->type);
        mark(c, last_child(node), base->is_virtual, "virtual");
        mark(c, last_child(node), base->is_expansion, "...");
    }
    for (size_t i = 0; i < record->members.count; i++)
        add_decl(c, node, record->members.items[i]);
}

static void add_enum(Compilation *c, Outline *parent, const AstEnum *enumeration) {
    Outline *node = add_named(c, parent, NULL, enumeration->span, enumeration->is_scoped ? "enum class" : "enum",
                              enumeration->name);
    mark(c, node, enumeration->has_body && enumeration->enumerators.count == 0, "{}");
    add_type(c, node, "underlying", enumeration->underlying);
    for (size_t i = 0; i < enumeration->enumerators.count; i++) {
        const AstEnumerator *enumerator = &enumeration->enumerators.items[i];
        add_expr(c, outline_add(c, node, NULL, enumerator->span, "enumerator %s", enumerator->name), NULL,
                 enumerator->value);
    }
}

/* Keywords join the parent's label, and the specifiers that have parts of their own become its children. */
static void add_specifiers(Compilation *c, Outline *parent, AstSpecifierVec specifiers) {
    Text label = {.arena = &c->arena};
    text_add(&label, parent->label);
    for (size_t i = 0; i < specifiers.count; i++) {
        const AstSpecifier *s = &specifiers.items[i];
        if (s->kind == AST_SPEC_NAME)
            add_named(c, parent, NULL, s->span, "type name", s->name);
        else if (s->kind == AST_SPEC_RECORD)
            add_record(c, parent, s->record);
        else if (s->kind == AST_SPEC_ENUM)
            add_enum(c, parent, s->enumeration);
        else if (s->kind == AST_SPEC_DECLTYPE || s->kind == AST_SPEC_LAUNCH_BOUNDS || s->kind == AST_SPEC_ALIGN)
            add_exprs(c, outline_add(c, parent, NULL, s->span, "%s", ast_specifier_spelling(s->kind)), s->arguments);
        else
            text_printf(&label, " %s", ast_specifier_spelling(s->kind));
    }
    parent->label = text_string(&label);
}

/* From the name outwards, which is how the type reads: `int *a[3]` is "a", "array of", "pointer to". */
static void add_derivations(Compilation *c, Outline *parent, const AstDeclarator *d) {
    if (!d || d->kind == AST_DECLARATOR_NAME)
        return;
    add_derivations(c, parent, d->inner);
    Outline *node =
        outline_add(c, parent, NULL, (Span){0}, "%s%s", label_of_declarator(d->kind), d->is_variadic ? " ..." : "");
    mark(c, node, d->ref_qualifier == AST_REF_LVALUE, "&");
    mark(c, node, d->ref_qualifier == AST_REF_RVALUE, "&&");
    add_specifiers(c, node, d->qualifiers);
    add_expr(c, node, NULL, d->length);
    for (size_t i = 0; i < d->parameters.count; i++) {
        add_type(c, node, NULL, d->parameters.items[i].type);
        mark(c, last_child(node), d->parameters.items[i].is_pack, "...");
        add_expr(c, last_child(node), "default", d->parameters.items[i].default_value);
    }
    add_type(c, node, "result", d->trailing_result);
}

static void add_type(Compilation *c, Outline *parent, const char *role, const AstType *type) {
    if (!type)
        return;
    const AstName *name = ast_declarator_name(type->declarator);
    Outline *node = add_named(c, parent, role, type->span, name ? "parameter" : "type", name);
    node->label = arena_printf(&c->arena, "%s%s", node->label, name ? ":" : "");
    add_derivations(c, node, type->declarator);
    add_specifiers(c, node, type->specifiers);
}

static void add_asm_operands(Compilation *c, Outline *parent, const char *role, AstAsmOperandVec operands) {
    for (size_t i = 0; i < operands.count; i++) {
        add_expr(c, parent, role, operands.items[i].constraint);
        add_expr(c, last_child(parent), NULL, operands.items[i].value);
    }
}

static void add_asm(Compilation *c, Outline *node, const AstAsm *assembly) {
    mark(c, node, assembly->is_volatile, "volatile");
    add_asm_operands(c, node, "output", assembly->outputs);
    add_asm_operands(c, node, "input", assembly->inputs);
    for (size_t i = 0; i < assembly->clobbers.count; i++)
        add_expr(c, node, "clobber", assembly->clobbers.items[i]);
}

static void add_stmt(Compilation *c, Outline *parent, const char *role, const AstStmt *stmt) {
    if (!stmt)
        return;
    if (stmt->kind == AST_STMT_EXPRESSION) {
        add_expr(c, parent, role, stmt->value);
        return;
    }
    if (stmt->kind == AST_STMT_DECLARATION) {
        add_decl(c, parent, stmt->decl);
        last_child(parent)->role = role;
        return;
    }
    Outline *node =
        outline_add(c, parent, role, stmt->span, "%s%s%s%s", label_of_statement(stmt->kind),
                    stmt->is_constexpr ? " constexpr" : "", stmt->label ? " " : "", stmt->label ? stmt->label : "");
    bool has_condition = stmt->kind >= AST_STMT_IF && stmt->kind <= AST_STMT_FOR;
    add_stmt(c, node, "init", stmt->init);
    add_decl(c, node, stmt->decl);
    add_expr(c, node, has_condition ? "condition" : NULL, stmt->value);
    add_expr(c, node, "step", stmt->step);
    add_stmt(c, node, !has_condition ? NULL : stmt->kind == AST_STMT_IF ? "then" : "body", stmt->body);
    add_stmt(c, node, "else", stmt->otherwise);
    for (size_t i = 0; i < stmt->statements.count; i++)
        add_stmt(c, node, NULL, stmt->statements.items[i]);
    if (stmt->assembly)
        add_asm(c, node, stmt->assembly);
}

static void add_declarators(Compilation *c, Outline *parent, const AstDecl *decl) {
    for (size_t i = 0; i < decl->declarators.count; i++) {
        const AstInitDeclarator *d = &decl->declarators.items[i];
        const AstName *name = ast_declarator_name(d->declarator);
        Outline *node = add_named(c, parent, NULL, name ? name->span : decl->span, "declarator", name);
        add_derivations(c, node, d->declarator);
        add_specifiers(c, node, d->attributes);
        add_expr(c, node, "bits", d->bit_width);
        add_expr(c, node, d->has_equals ? "initializer" : "direct initializer", d->initializer);
    }
    for (size_t i = 0; i < decl->member_initializers.count; i++) {
        const AstMemberInitializer *member = &decl->member_initializers.items[i];
        add_expr(c, add_named(c, parent, NULL, member->name->span, "initialize", member->name), NULL,
                 member->initializer);
    }
}

static void add_decl(Compilation *c, Outline *parent, const AstDecl *decl) {
    if (!decl || source_is_library(c, decl->span))
        return;
    Outline *node = add_named(c, parent, NULL, decl->span, label_of_declaration(decl->kind), decl->name);
    mark(c, node, decl->is_inline, "inline");
    mark(c, node, decl->is_expansion, "...");
    if (decl->target)
        add_named(c, node, NULL, decl->target->span, "name", decl->target);
    for (size_t i = 0; i < decl->names.count; i++)
        outline_add(c, node, NULL, (Span){0}, "name %s", decl->names.items[i]);
    for (size_t i = 0; i < decl->template_parameters.count; i++) {
        const AstTemplateParameter *parameter = &decl->template_parameters.items[i];
        if (parameter->type)
            add_type(c, node, NULL, parameter->type);
        else
            outline_add(c, node, NULL, parameter->span, "typename %s", parameter->name ? parameter->name : "");
        mark(c, last_child(node), parameter->is_pack, "...");
        mark(c, last_child(node), parameter->kind == AST_PARAMETER_TEMPLATE, "template");
        add_argument(c, last_child(node), "default", parameter->default_argument);
    }
    add_specifiers(c, node, decl->specifiers);
    add_declarators(c, node, decl);
    if (decl->definition != AST_DEFINED_BY_BODY)
        outline_add(c, node, NULL, (Span){0}, "%s", label_of_definition(decl->definition));
    add_stmt(c, node, NULL, decl->body);
    add_type(c, node, NULL, decl->type);
    add_expr(c, node, NULL, decl->condition);
    add_decl(c, node, decl->inner);
    for (size_t i = 0; i < decl->members.count; i++)
        add_decl(c, node, decl->members.items[i]);
}

Outline parser_outline(Compilation *c, const AstUnit *unit) {
    Outline root = {.label = "unit"};
    for (size_t i = 0; i < unit->decls.count; i++)
        add_decl(c, &root, unit->decls.items[i]);
    return root;
}

void parser_print_ast(Compilation *c, const AstUnit *unit, Text *out) {
    Outline root = parser_outline(c, unit);
    outline_draw_text(c, &root, true, out);
}

void parser_print_ast_dot(Compilation *c, const AstUnit *unit, Text *out) {
    Outline root = parser_outline(c, unit);
    outline_draw_dot(&root, "ast", out);
}
