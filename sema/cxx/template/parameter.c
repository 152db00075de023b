/* Template parameters ([temp.param]): giving each its argument, and declaring it as a name for that. */
#include "sema/constant/constant.h"
#include "sema/cxx/overload.h"
#include "sema/cxx/template/internal.h"
#include "sema/expr/convert.h"
#include "sema/names/lookup.h"
#include "sema/node.h"

TemplateText parameters_text(Sema *s, const AstDecl *decl) {
    return (TemplateText){.parameters = decl->template_parameters,
                          .decl = decl->inner,
                          .scope = s->at.scope,
                          .horizon = scope_horizon_after_next(s)};
}

static const char *name_of(const AstTemplateParameter *parameter) {
    return parameter->name ? parameter->name : "a parameter";
}

TypeVec parameters_types(Sema *s, AstTemplateParameterVec parameters) {
    TypeVec types = {0};
    for (size_t i = 0; i < parameters.count; i++) {
        const AstType *ast = parameters.items[i].type;
        const Type *type = ast ? declarator_parameter(s, ast).type : NULL;
        VEC_PUSH(s->arena, &types, type);
    }
    return types;
}

/* ---- Binding ---- */

static TemplateArgument unbound(Sema *s, const AstTemplateParameter *parameter, uint32_t index) {
    const Type *placeholder = dependent_parameter(s, index, name_of(parameter));
    switch (parameter->kind) {
    case AST_PARAMETER_TYPE: return (TemplateArgument){.kind = ARGUMENT_IS_TYPE, .type = placeholder};
    case AST_PARAMETER_VALUE: return (TemplateArgument){.kind = ARGUMENT_IS_VALUE, .type = placeholder};
    case AST_PARAMETER_TEMPLATE: break;
    }
    Template own = {.kind = TEMPLATE_PARAMETER, .name = name_of(parameter), .placeholder = placeholder};
    return (TemplateArgument){.kind = ARGUMENT_IS_TEMPLATE, .pattern = arena_copy(s->arena, &own, sizeof own)};
}

/* An unbound pack `Ts` is a pack with the one item `Ts...`. So a pattern expands it as an instance would. */
TemplateArgumentVec parameters_unbound(Sema *s, AstTemplateParameterVec parameters) {
    TemplateArgumentVec arguments = {0};
    for (uint32_t i = 0; i < parameters.count; i++) {
        TemplateArgument argument = unbound(s, &parameters.items[i], i);
        if (parameters.items[i].is_pack) {
            TemplateArgument pack = {.kind = ARGUMENT_IS_PACK};
            argument.is_expansion = true;
            VEC_PUSH(s->arena, &pack.items, argument);
            argument = pack;
        }
        VEC_PUSH(s->arena, &arguments, argument);
    }
    return arguments;
}

/* [temp.param]p14: within its template, `template <class, int = 4> class V` has that default, whatever it stands for.
 */
static const Template *head_with_defaults(Sema *s, const AstTemplateParameter *parameter) {
    for (size_t i = 0; i < parameter->parameters.count; i++) {
        AstTemplateArgument fallback = parameter->parameters.items[i].default_argument;
        if (!fallback.type && !fallback.value)
            continue;
        AstNamePart name = {.identifier = parameter->name, .span = parameter->span};
        TemplateText text = {.parameters = parameter->parameters, .scope = s->at.scope, .horizon = s->at.horizon};
        return template_new(s, TEMPLATE_PARAMETER, &name, s->at.scope, text);
    }
    return NULL;
}

static Symbol symbol_for(Sema *s, const AstTemplateParameter *parameter, TemplateArgument argument) {
    Symbol symbol = {.name = parameter->name, .span = parameter->span, .is_expansion = argument.is_expansion};
    switch (argument.kind) {
    case ARGUMENT_IS_UNKNOWN: symbol.kind = SYMBOL_POISON; break;
    case ARGUMENT_IS_TYPE:
        symbol.kind = SYMBOL_TYPE;
        symbol.type = argument.type;
        break;
    case ARGUMENT_IS_VALUE:
        symbol.kind = argument.value ? SYMBOL_CONSTANT : SYMBOL_UNBOUND;
        if (argument.value)
            symbol.value = argument.value;
        else
            symbol.type = argument.type;
        break;
    case ARGUMENT_IS_TEMPLATE:
        symbol.kind = SYMBOL_TEMPLATE_NAME;
        symbol.pattern = argument.pattern;
        symbol.head = head_with_defaults(s, parameter);
        break;
    case ARGUMENT_IS_PACK:
        symbol.kind = SYMBOL_PACK;
        symbol.elements = (SymbolVec){0};
        for (size_t i = 0; i < argument.items.count; i++) {
            Symbol element = symbol_for(s, parameter, argument.items.items[i]);
            VEC_PUSH(s->arena, &symbol.elements, arena_copy(s->arena, &element, sizeof element));
        }
        break;
    }
    return symbol;
}

static void bind(Sema *s, const AstTemplateParameter *parameter, TemplateArgument argument) {
    if (parameter->name)
        scope_declare(s, s->at.scope, symbol_for(s, parameter, argument));
}

void parameters_bind(Sema *s, AstTemplateParameterVec parameters, TemplateArgumentVec arguments) {
    for (size_t i = 0; i < arguments.count && i < parameters.count; i++)
        bind(s, &parameters.items[i], arguments.items[i]);
}

/* ---- Fitting an argument to its parameter ---- */

static bool holds_every_value(const Type *to, const Type *from) {
    if (from->kind == TYPE_BOOL || to->kind == TYPE_BOOL)
        return from->kind == TYPE_BOOL;
    if (type_is_signed(from) == type_is_signed(to))
        return type_size(to) >= type_size(from);
    return type_is_signed(to) && type_size(to) > type_size(from);
}

static bool holds_value(const Type *to, const Expr *constant) {
    bool is_negative = type_is_signed(constant->type) && (int64_t)constant->integer < 0;
    if (to->kind == TYPE_BOOL)
        return constant->integer <= 1;
    if (type_wrap(to, constant->integer) != constant->integer)
        return false;
    return (int64_t)constant->integer >= 0 || is_negative == type_is_signed(to);
}

/* [dcl.init.list]p7: whether converting `value` to `type` may lose something. Neither is floating. */
static bool narrows(Sema *s, const Expr *value, const Type *type) {
    if (!type_is_arithmetic(value->type) || !type_is_arithmetic(type) || holds_every_value(type, value->type))
        return false;
    const Expr *constant = constant_fold(s, convert_to_value(s, node_copy(s, value)));
    return !constant || !holds_value(type, constant);
}

/* [temp.arg.nontype]: a value is converted to its parameter's type, and must then be a constant. */
static bool fit_value(Sema *s, const AstTemplateParameter *parameter, TemplateArgument *argument) {
    const Type *type = declarator_parameter(s, parameter->type).type;
    if (!argument->value) // it is dependent
        return !type_is_poison(type);
    if (dependent_is(type_element(type), DEPENDENT_AUTO) || (!s->at.is_pattern && declarator_is_dependent(type)))
        type = deduce_auto(s, type, argument->value);
    if (declarator_is_dependent(type)) {
        if (argument->overloads) { // which of them is meant depends on the type
            const char *name = argument->overloads->overloads_name->identifier;
            *argument = (TemplateArgument){.kind = ARGUMENT_IS_VALUE, .type = dependent_opaque(s, name, name)};
        }
        return true;
    }

    if (type->kind == TYPE_REFERENCE || type->kind == TYPE_RECORD) {
        sema_unsupported(s, parameter->span, "a template parameter of type '%s' is not supported", sema_spell(s, type));
        return false;
    }
    if (type_is_floating(type) || type_is_floating(argument->value->type)) {
        sema_error(s, s->at.position, "'%s' must be an integer, not a floating-point number", name_of(parameter));
        return false;
    }
    if (argument->overloads)
        argument->value = overload_address(s, *argument->overloads, type);
    argument->overloads = NULL;
    if (narrows(s, argument->value, type) && type->kind != TYPE_BOOL)
        sema_tolerate(s, s->at.position, "a template argument that does not fit its parameter's type");
    if (argument->keeps_type && !type_equal_unqualified(type, argument->value->type)) { // [temp.deduct.type]p17
        sema_error(s, s->at.position, "'%s' has the type '%s', but is deduced from a value of type '%s'",
                   name_of(parameter), sema_spell(s, type), sema_spell(s, argument->value->type));
        return false;
    }
    Expr *converted = convert_implicitly(s, argument->value, type_unqualified(s->c, type), "a template argument");
    argument->value = constant_require(s, converted, "a template argument");
    argument->keeps_type = false;
    return !node_is_poison(argument->value);
}

/* [temp.local]p1: within a class template, its own name is the template where a template is wanted. */
static void take_as_template(TemplateArgument *argument) {
    if (!argument->is_own_name)
        return;
    Template *pattern = argument->type->record->instance->pattern;
    *argument = (TemplateArgument){.kind = ARGUMENT_IS_TEMPLATE, .pattern = pattern};
}

static bool fit(Sema *s, const AstTemplateParameter *parameter, TemplateArgument *argument) {
    if (argument->type && dependent_is(argument->type, DEPENDENT_OPAQUE))
        return true; // `T::x` may turn out to be anything

    const char *wanted = NULL;
    switch (parameter->kind) {
    case AST_PARAMETER_TYPE:
        if (argument->kind == ARGUMENT_IS_TYPE)
            return true;
        wanted = "a type";
        break;
    case AST_PARAMETER_VALUE:
        if (argument->kind == ARGUMENT_IS_VALUE)
            return fit_value(s, parameter, argument);
        wanted = "a value";
        break;
    case AST_PARAMETER_TEMPLATE:
        take_as_template(argument);
        if (argument->kind == ARGUMENT_IS_TEMPLATE)
            return true;
        wanted = "a template";
        break;
    }
    sema_error(s, s->at.position, "'%s' must be %s, and '%s' is not", name_of(parameter), wanted,
               argument_spell(s, *argument));
    return false;
}

/* `template <Ts... values>`, where `Ts` is a pack of the class, has one parameter for each of those types. */
static bool has_pack_for_type(Sema *s, const AstTemplateParameter *parameter) {
    for (size_t i = 0; parameter->type && i < parameter->type->specifiers.count; i++) {
        const AstSpecifier *specifier = &parameter->type->specifiers.items[i];
        if (specifier->kind != AST_SPEC_NAME)
            continue;
        const Symbol *type = lookup_peek(s, specifier->name->parts.items[0].identifier);
        return type && type->kind == SYMBOL_PACK;
    }
    return false;
}

static bool fit_pack(Sema *s, const AstTemplateParameter *parameter, TemplateArgument *pack) {
    if (has_pack_for_type(s, parameter)) {
        sema_unsupported(s, parameter->span, "a pack of values whose types are a pack is not supported");
        return false;
    }
    TemplateArgumentVec fitted = {0};
    for (size_t i = 0; i < pack->items.count; i++) {
        TemplateArgument item = pack->items.items[i];
        if (!fit(s, parameter, &item))
            return false;
        VEC_PUSH(s->arena, &fitted, item);
    }
    *pack = (TemplateArgument){.kind = ARGUMENT_IS_PACK, .items = fitted};
    return true;
}

/* ---- Defaults ---- */

/* [temp.param]p10: the defaults of all the declarations count. */
static const TemplateText *text_with_default(const Template *pattern, size_t index) {
    for (size_t i = 0; i < pattern->declarations.count; i++) {
        const TemplateText *text = &pattern->declarations.items[i];
        AstTemplateArgument ast = text->parameters.items[index].default_argument;
        if (ast.type || ast.value)
            return text;
    }
    return NULL;
}

/* A default may use the parameters before it, under the names that its own declaration gives them. */
static bool take_default(Sema *s, const Template *pattern, TemplateArgumentVec arguments, size_t index) {
    const TemplateText *text = text_with_default(pattern, index);
    if (!text) {
        const AstTemplateParameter *parameter = &pattern->declarations.items[0].parameters.items[index];
        if (parameter->type && type_is_poison(declarator_parameter(s, parameter->type).type))
            return false; // what seemed its type may be a concept, and that is the message to give
        const char *name = name_of(parameter);
        if (pattern->kind == TEMPLATE_FUNCTION || pattern->primary)
            sema_error(s, s->at.position, "'%s' cannot be deduced; give it between '<' and '>'", name);
        else
            sema_error(s, s->at.position, "'%s' needs an argument for '%s'", pattern->name, name);
        return false;
    }

    Visit visit;
    if (!visit_begin(s, &visit, FOR_SUBSTITUTION, *text, pattern->name))
        return false;
    arguments.count = index;
    parameters_bind(s, text->parameters, arguments);
    TemplateArgumentVec value = {0};
    bool is_sound = argument_check(s, text->parameters.items[index].default_argument, &value);
    visit_end(s, &visit);
    if (is_sound)
        arguments.items[index] = value.items[0];
    return is_sound;
}

bool parameters_settle(Sema *s, const Template *pattern, TemplateArgumentVec arguments) {
    AstTemplateParameterVec parameters = pattern->declarations.items[0].parameters;
    Span use = s->at.position;
    for (size_t i = 0; i < parameters.count; i++) {
        const AstTemplateParameter *parameter = &parameters.items[i];
        TemplateArgument *argument = &arguments.items[i];
        s->at.position = use;
        if (!parameter->is_pack && argument->kind == ARGUMENT_IS_UNKNOWN && !take_default(s, pattern, arguments, i))
            return false;

        bool fits = parameter->is_pack ? fit_pack(s, parameter, argument) : fit(s, parameter, argument);
        if (!fits)
            return false;
        bind(s, parameter, *argument);
    }
    return true;
}

/* ---- Arguments that are written out ---- */

bool parameters_are_blurred(const Template *pattern, TemplateArgumentVec written) {
    AstTemplateParameterVec parameters = pattern->declarations.items[0].parameters;
    for (size_t i = 0; i < written.count && i < parameters.count && !parameters.items[i].is_pack; i++)
        if (written.items[i].is_expansion)
            return true;
    return false;
}

bool parameters_match(Sema *s, const Template *pattern, TemplateArgumentVec *arguments, Span span) {
    if (parameters_are_blurred(pattern, *arguments))
        return true;

    Deduction dealt = match_start(s, pattern, *arguments);
    if (dealt.problem) {
        sema_error(s, span, "'%s' takes %zu template argument%s, but %zu are given", pattern->name, dealt.count,
                   dealt.count == 1 ? "" : "s", arguments->count);
        sema_note(s, pattern->span, "'%s' is declared here", pattern->name);
        return false;
    }
    *arguments = match_result(&dealt);

    Visit visit;
    s->at.position = span;
    if (!visit_begin(s, &visit, FOR_SUBSTITUTION, pattern->declarations.items[0], NULL))
        return false;
    bool fits = parameters_settle(s, pattern, *arguments);
    visit_end(s, &visit);
    return fits;
}
