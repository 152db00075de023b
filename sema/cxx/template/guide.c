/* Class template argument deduction ([over.match.class.deduct]): the `Pair<int, float>` of `Pair p(1, 2.0f);`.
 *
 * Each constructor is turned into a function template, its guide, which has the class's parameters and its own:
 *
 *     template <class A, class B> struct Pair { Pair(A a, B b); };
 *     template <class A, class B> auto Pair(A a, B b) -> Pair<A, B>;
 *
 * Overload resolution chooses among these and the guides that the program writes, and the winner's result is the class.
 */
#include "sema/cxx/overload.h"
#include "sema/cxx/template/internal.h"
#include "sema/decl/decl.h"
#include "sema/decl/function.h"
#include "sema/names/lookup.h"

/* ---- Writing the AST of a guide ---- */

static AstName *name_of(Sema *s, const char *identifier, Span span) {
    AstName *name = arena_alloc(s->arena, sizeof *name);
    name->span = span;
    VEC_PUSH(s->arena, &name->parts, (AstNamePart){.span = span, .identifier = identifier});
    return name;
}

static AstType *type_named(Sema *s, AstName *name) {
    AstType *type = arena_alloc(s->arena, sizeof *type);
    type->span = name->span;
    VEC_PUSH(s->arena, &type->specifiers, (AstSpecifier){.kind = AST_SPEC_NAME, .span = name->span, .name = name});
    return type;
}

/* The class's parameters, each with a name. */
static AstTemplateParameterVec class_parameters(Sema *s, const Template *pattern) {
    AstTemplateParameterVec parameters = {0};
    VEC_APPEND(s->arena, &parameters, &pattern->definition.parameters);
    for (size_t i = 0; i < parameters.count; i++) {
        AstTemplateParameter *parameter = &parameters.items[i];
        if (!parameter->name)
            parameter->name = compilation_intern(s->c, arena_printf(s->arena, "parameter:%zu", i + 1));
        if (!parameter->default_argument.type && !parameter->default_argument.value)
            parameter->default_argument = pattern->declarations.items[0].parameters.items[i].default_argument;
    }
    return parameters;
}

/* `Pair<A, B>`. */
static AstType *own_type(Sema *s, const Template *pattern, AstTemplateParameterVec parameters) {
    AstName *name = name_of(s, pattern->name, pattern->span);
    AstNamePart *part = &name->parts.items[0];
    part->has_arguments = true;
    for (size_t i = 0; i < parameters.count; i++) {
        AstName *parameter = name_of(s, parameters.items[i].name, pattern->span);
        AstTemplateArgument argument = {.is_expansion = parameters.items[i].is_pack};
        if (parameters.items[i].kind == AST_PARAMETER_VALUE) {
            AstExpr value = {.kind = AST_EXPR_NAME, .span = pattern->span, .name = parameter};
            argument.value = arena_copy(s->arena, &value, sizeof value);
        } else {
            argument.type = type_named(s, parameter);
        }
        VEC_PUSH(s->arena, &part->arguments, argument);
    }
    return type_named(s, name);
}

/* `auto guide(parameters) -> result`. */
static AstDecl *guide_decl(Sema *s, AstParameterVec parameters, AstType *result) {
    AstDeclarator name = {.kind = AST_DECLARATOR_NAME, .span = result->span};
    name.name = name_of(s, compilation_intern(s->c, "(deduction guide)"), result->span);
    AstDeclarator function = {.kind = AST_DECLARATOR_FUNCTION, .span = result->span, .parameters = parameters};
    function.inner = arena_copy(s->arena, &name, sizeof name);
    function.trailing_result = result;

    AstDecl *decl = arena_alloc(s->arena, sizeof *decl);
    *decl = (AstDecl){.kind = AST_DECL_SIMPLE, .span = result->span};
    VEC_PUSH(s->arena, &decl->specifiers, (AstSpecifier){.kind = AST_SPEC_AUTO, .span = result->span});
    VEC_PUSH(s->arena, &decl->specifiers, (AstSpecifier){.kind = AST_SPEC_STATIC, .span = result->span});
    VEC_PUSH(s->arena, &decl->declarators,
             (AstInitDeclarator){.declarator = arena_copy(s->arena, &function, sizeof function)});
    return decl;
}

static void add_guide(Sema *s, SymbolVec *guides, TemplateText text, size_t class_count) {
    const char *problem;
    Template *guide = function_template_read(s, text, &problem);
    if (!guide)
        return;
    guide->class_parameters = class_count;
    guide->is_written_guide = class_count == 0;
    Symbol symbol = {SYMBOL_TEMPLATE, guide->name, guide->span, .pattern = guide};
    VEC_PUSH(s->arena, guides, arena_copy(s->arena, &symbol, sizeof symbol));
}

/* ---- The guides of a class ---- */

static bool is_typedef(const AstDecl *decl) {
    return ast_find_specifier(decl, AST_SPEC_TYPEDEF) || decl->kind == AST_DECL_ALIAS;
}

static bool is_constructor(const Template *pattern, const AstDecl *decl) {
    const AstName *name = decl->declarators.count == 1 ? declared_name(decl) : NULL;
    return name && lookup_last_part(name)->identifier == pattern->name &&
           ast_declarator_function(decl->declarators.items[0].declarator);
}

static void make_implicit_guides(Sema *s, Template *pattern) {
    TemplateText text = pattern->definition;
    AstTemplateParameterVec parameters = class_parameters(s, pattern);
    AstType *result = own_type(s, pattern, parameters);

    // A constructor's parameters may use the class's typedefs, and its name without arguments.
    AstDecl self = {.kind = AST_DECL_ALIAS, .span = pattern->span, .type = result};
    self.name = name_of(s, pattern->name, pattern->span);
    VEC_PUSH(s->arena, &text.typedefs, arena_copy(s->arena, &self, sizeof self));

    bool has_constructor = false;
    AstDeclVec members = declared_record(pattern->definition.decl)->members;
    for (size_t i = 0; i < members.count; i++) {
        AstDecl *member = members.items[i];
        const AstDecl *function = member->kind == AST_DECL_TEMPLATE ? member->inner : member;
        if (is_typedef(member))
            VEC_PUSH(s->arena, &text.typedefs, member);
        if (!is_constructor(pattern, function))
            continue;
        has_constructor = true;
        text.parameters = (AstTemplateParameterVec){0};
        VEC_APPEND(s->arena, &text.parameters, &parameters);
        VEC_APPEND(s->arena, &text.parameters, &member->template_parameters);
        text.decl =
            guide_decl(s, ast_declarator_function(function->declarators.items[0].declarator)->parameters, result);
        add_guide(s, &pattern->implicit_guides, text, parameters.count);
    }

    text.parameters = parameters;
    if (!has_constructor) {
        text.decl = guide_decl(s, (AstParameterVec){0}, result);
        add_guide(s, &pattern->implicit_guides, text, parameters.count);
    }
}

void template_declare_guide(Sema *s, const AstDecl *decl) {
    TemplateText text = parameters_text(s, decl);
    const AstDecl *guide = decl->kind == AST_DECL_TEMPLATE ? decl->inner : decl;
    Template *pattern = partial_find_primary(s, declared_name(guide), TEMPLATE_CLASS);
    if (!pattern)
        return;
    const AstDeclarator *function = ast_declarator_function(guide->declarators.items[0].declarator);
    text.decl = guide_decl(s, function->parameters, function->trailing_result);
    add_guide(s, &pattern->guides, text, 0);
}

/* ---- Choosing one ---- */

static bool is_among(SymbolVec guides, const Function *chosen) {
    for (size_t i = 0; i < guides.count; i++)
        if (guides.items[i]->pattern == chosen->source->pattern)
            return true;
    return false;
}

static const Function *choose_among(Sema *s, SymbolVec guides, ArgumentVec arguments, Span span, bool *is_ambiguous) {
    Call call = {.span = span, .name = "a deduction guide", .candidates = guides, .arguments = arguments};
    *is_ambiguous = false;
    return guides.count > 0 ? overload_choose(s, &call, is_ambiguous) : NULL;
}

/* [over.match.best]: where nothing else decides, a guide that is written beats one that is made up. */
static const Type *choose(Sema *s, const Template *pattern, ArgumentVec arguments, Span span) {
    SymbolVec all = {0};
    VEC_APPEND(s->arena, &all, &pattern->guides);
    VEC_APPEND(s->arena, &all, &pattern->implicit_guides);
    bool is_ambiguous;
    const Function *chosen = choose_among(s, all, arguments, span, &is_ambiguous);
    if (chosen && is_ambiguous && is_among(pattern->guides, chosen))
        chosen = choose_among(s, pattern->guides, arguments, span, &is_ambiguous);
    return chosen && !is_ambiguous ? chosen->type->base : NULL;
}

static bool takes_list(Sema *s, SymbolVec guides) {
    for (size_t i = 0; i < guides.count; i++) {
        TypeVec parameters = guides.items[i]->pattern->prototype->type->parameters;
        const Type *first = parameters.count > 0 ? parameters.items[0] : NULL;
        if (first && template_list_element(s, type_without_reference(first)))
            return true;
    }
    return false;
}

static bool has_guide_for_itself(const Template *pattern) {
    for (size_t i = 0; i < pattern->guides.count; i++) {
        TypeVec parameters = pattern->guides.items[i]->pattern->prototype->type->parameters;
        if (parameters.count != 1)
            continue;
        const Type *only = type_without_reference(parameters.items[0]);
        if (dependent_is(only, DEPENDENT_SPECIALIZATION) && only->dependent->pattern == pattern)
            return true;
    }
    return false;
}

static const Type *deduce_from(Sema *s, Template *pattern, const AstExpr *initializer, Span span) {
    AstExprVec items = {0};
    AstExpr *whole = initializer ? arena_copy(s->arena, initializer, sizeof *initializer) : NULL;
    if (whole && (whole->kind == AST_EXPR_BRACES || whole->kind == AST_EXPR_PARENTHESES))
        items = whole->items;
    else if (whole)
        VEC_PUSH(s->arena, &items, whole);
    ArgumentVec arguments = call_check_arguments(s, items);
    if (call_has_poison(arguments))
        return type_basic(TYPE_POISON);

    // The copy deduction candidate: `Pair q = p;` is a copy, and no Pair of a Pair.
    const Record *only =
        arguments.count == 1 && arguments.items[0].value ? arguments.items[0].value->type->record : NULL;
    if (only && only->instance && only->instance->pattern == pattern && !has_guide_for_itself(pattern))
        return only->type;

    bool is_list = whole && whole->kind == AST_EXPR_BRACES && items.count > 0;
    if (is_list && (takes_list(s, pattern->guides) || takes_list(s, pattern->implicit_guides))) {
        const Type *type = choose(s, pattern, call_check_arguments(s, (AstExprVec){&whole, 1, 1}), span);
        if (type)
            return type;
    }
    return choose(s, pattern, arguments, span);
}

const Type *deduce_class(Sema *s, const Type *placeholder, const AstExpr **initializer, Span span) {
    Template *pattern = placeholder->dependent->pattern;
    if (pattern->implicit_guides.count == 0 && pattern->definition.decl)
        make_implicit_guides(s, pattern);
    if (*initializer)
        *initializer = pack_checked_item(s, *initializer);

    const Type *type = deduce_from(s, pattern, *initializer, span);
    if (type && type_is_complete(type))
        return type_qualified(s->c, type, placeholder->qualifiers);
    sema_error(s, span, "the template arguments of '%s' cannot be deduced here; give them between '<' and '>'",
               pattern->name);
    return type_basic(TYPE_POISON);
}
