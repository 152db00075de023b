/* Partial specialisations ([temp.class.spec]), of classes and of variables: declaring them, and choosing one. */
#include "sema/cxx/template/internal.h"
#include "sema/names/lookup.h"

Template *template_new(Sema *s, TemplateKind kind, const AstNamePart *name, Scope *home, TemplateText text) {
    Template *pattern = arena_alloc(s->arena, sizeof *pattern);
    *pattern = (Template){.kind = kind, .name = name->identifier, .span = name->span, .home = home};
    VEC_PUSH(s->arena, &pattern->declarations, text);
    if (kind != TEMPLATE_FUNCTION)
        pattern->shape = arguments_spread(s, parameters_unbound(s, text.parameters));
    return pattern;
}

Template *partial_find_primary(Sema *s, const AstName *name, TemplateKind kind) {
    AstName bare = *name;
    bare.parts.items = arena_copy(s->arena, name->parts.items, name->parts.count * sizeof *name->parts.items);
    bare.parts.items[name->parts.count - 1].has_arguments = false;

    SymbolVec found = lookup_name(s, &bare);
    if (found.count == 0) {
        lookup_report_unknown(s, name, "template");
        return NULL;
    }
    const Symbol *symbol = found.items[0];
    if (symbol->kind == SYMBOL_TEMPLATE_NAME && symbol->pattern->kind == kind)
        return symbol->pattern;
    if (!lookup_report_unusable(s, symbol, name->span))
        sema_error(s, name->span, "'%s' is not a %s template, so it cannot be specialised", symbol->name,
                   kind == TEMPLATE_CLASS ? "class" : "variable");
    return NULL;
}

/* What the `<T *, 4>` of a partial specialisation comes to in the current scope, with the primary's defaults. */
static bool read_shape(Sema *s, const Template *primary, const AstDecl *decl, TemplateArgumentVec *shape) {
    const AstNamePart *part = lookup_last_part(declared_name(decl));
    TemplateArgumentVec arguments = {0};
    if (!template_check_arguments(s, part, &arguments) || !parameters_match(s, primary, &arguments, part->span))
        return false;
    *shape = arguments_spread(s, arguments);
    return true;
}

static bool are_same(Sema *s, TemplateArgumentVec a, TemplateArgumentVec b) {
    return strcmp(arguments_identity(s, a), arguments_identity(s, b)) == 0;
}

/* [temp.class.spec.match]: its parameters can be deduced from `arguments`, and then give those arguments back. */
static bool matches(Sema *s, const Template *partial, TemplateArgumentVec arguments, TemplateArgumentVec *deduced) {
    Deduction d = match_start(s, partial, (TemplateArgumentVec){0});
    match_arguments(&d, partial->shape, arguments);
    if (d.problem)
        return false;
    *deduced = match_result(&d);

    Visit visit;
    TemplateText text = partial->declarations.items[0];
    if (!visit_begin(s, &visit, FOR_TRIAL, text, partial->name))
        return false;
    s->at.scope->tried = partial->name;
    visit.trap.needs_every_name = true;
    s->at.is_pattern = arguments_are_dependent(arguments);
    TemplateArgumentVec again = {0};
    bool is_sound = parameters_settle(s, partial, *deduced) && read_shape(s, partial->primary, text.decl, &again);
    const char *problem = visit_end(s, &visit);
    return is_sound && !problem && are_same(s, again, arguments);
}

/* [temp.class.spec]p1: it must come before the instances that it is for. */
static void check_not_too_late(Sema *s, const Template *partial) {
    Trap *trap = s->at.trap;
    s->at.trap = NULL; // the instance is in use, even if this declaration seems to be the host's
    for (size_t i = 0; i < partial->primary->made.count; i++) {
        const Instance *instance = partial->primary->made.items[i];
        TemplateArgumentVec unused;
        if (matches(s, partial, arguments_spread(s, instance->arguments), &unused))
            sema_error(s, partial->span, "'%s' is specialised after it has been instantiated",
                       instance->record->spelling);
    }
    s->at.trap = trap;
}

Template *partial_declare(Sema *s, TemplateKind kind, const AstName *name, TemplateText text) {
    Template *primary = partial_find_primary(s, name, kind);
    if (!primary)
        return NULL;

    Visit visit;
    TemplateArgumentVec shape = {0};
    visit_pattern(s, &visit, text);
    bool is_sound = read_shape(s, primary, text.decl, &shape);
    TypeVec parameter_types = parameters_types(s, text.parameters);
    const char *problem = visit_end(s, &visit);
    if (!is_sound) {
        sema_error(s, name->span, "%s", problem);
        return NULL;
    }

    // Two definitions may have one shape, and differ in what `void_t` has thrown away.
    for (size_t i = 0; i < primary->partials.count; i++) {
        Template *earlier = primary->partials.items[i];
        if (!earlier->definition.decl && are_same(s, earlier->shape, shape))
            return earlier;
    }
    Template *partial = template_new(s, kind, lookup_last_part(name), primary->home, text);
    partial->primary = primary;
    partial->shape = shape;
    partial->parameter_types = parameter_types;
    VEC_PUSH(s->arena, &primary->partials, partial);
    check_not_too_late(s, partial);
    return partial;
}

void template_note_unread(Sema *s, const char *name, Trap failure) {
    map_put(s->arena, &templates_of(s)->unread, name, arena_copy(s->arena, &failure, sizeof failure));
}

/* The failure of an argument that cannot be read, and yet may be one of device code's. A class of the host's is not,
 * as device code cannot name it either. But an unknown value, such as a system's macro, may be any, and so may a
 * computed type or a system's typedef. The current trap is this function's to use. */
static Trap failure_that_matters(Sema *s, const Template *primary, const AstNamePart *part) {
    AstTemplateParameterVec parameters = primary->declarations.items[0].parameters;
    Trap failure = {0};
    for (size_t i = 0; i < part->arguments.count; i++) {
        TemplateArgumentVec unused = {0};
        *s->at.trap = (Trap){0};
        if (argument_check(s, part->arguments.items[i], &unused))
            continue;
        size_t index = i < parameters.count ? i : parameters.count - 1; // the last may be a pack
        if (parameters.items[index].kind != AST_PARAMETER_VALUE && !s->at.trap->is_computed)
            return (Trap){0};
        failure = *s->at.trap;
    }
    return failure;
}

void template_note_failure(Sema *s, const AstDecl *decl, const Trap *trap) {
    const AstName *name = declared_name(decl);
    if (!name)
        return;
    if (declares_function(decl->inner) || !lookup_last_part(name)->has_arguments) {
        if (decl->template_parameters.count == 0 && trap->is_computed)
            sema_unsupported(s, trap->span, "%s", trap->message);
        return;
    }
    Visit visit;
    visit_pattern(s, &visit, parameters_text(s, decl));
    TemplateKind kind = declared_record(decl->inner) ? TEMPLATE_CLASS : TEMPLATE_VARIABLE;
    const Template *primary = partial_find_primary(s, name, kind);
    Trap failure = primary ? failure_that_matters(s, primary, lookup_last_part(name)) : (Trap){0};
    visit_end(s, &visit);
    if (failure.message)
        template_note_unread(s, primary->name, failure);
}

static void report_unread(Sema *s, const Template *primary) {
    const Trap *unread = map_get(&templates_of(s)->unread, primary->name);
    if (!unread)
        return;
    sema_unsupported(s, unread->span, "%s", unread->message);
    sema_note(s, s->at.position, "device code needs '%s' here, and that specialisation may apply", primary->name);
}

/* [temp.class.order]: `b` matches the shape of `a`, but not the other way round. */
static bool is_more_special(Sema *s, const Template *a, const Template *b) {
    TemplateArgumentVec unused;
    return matches(s, b, a->shape, &unused) && !matches(s, a, b->shape, &unused);
}

Template *partial_choose(Sema *s, Template *primary, TemplateArgumentVec arguments, TemplateArgumentVec *deduced) {
    report_unread(s, primary);
    TemplateArgumentVec spread = arguments_spread(s, arguments);
    VEC(Template *) viable = {0};
    Template *best = primary;
    *deduced = arguments;
    for (size_t i = 0; i < primary->partials.count; i++) {
        Template *partial = primary->partials.items[i];
        TemplateArgumentVec own;
        if (!matches(s, partial, spread, &own))
            continue;
        VEC_PUSH(s->arena, &viable, partial);
        if (best == primary || is_more_special(s, partial, best)) {
            best = partial;
            *deduced = own;
        }
    }

    for (size_t i = 0; i < viable.count; i++) {
        const Template *rival = viable.items[i];
        if (rival == best || is_more_special(s, best, rival))
            continue;
        sema_error(s, s->at.position, "'%s' is ambiguous: two partial specialisations match it equally well",
                   arguments_spell(s, primary->name, arguments));
        sema_note(s, best->span, "it could be this one");
        sema_note(s, rival->span, "it could be this one");
        break;
    }
    return best;
}
