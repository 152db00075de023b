/* Going to a template's text in the middle of checking something else, and the limits on doing so without end. */
#include "sema/cxx/template/internal.h"

Templates *templates_of(Sema *s) {
    if (!s->templates) {
        s->templates = arena_alloc(s->arena, sizeof *s->templates);
        s->templates->s = s;
    }
    return s->templates;
}

/* Templates are Turing complete, so only a limit can tell that instantiation will not end. */
static bool is_within_limits(Sema *s, Purpose purpose, const Origin *origin) {
    Templates *templates = templates_of(s);
    templates->substitution_count++;
    if (purpose == FOR_DEFINITION)
        s->instance_count++;

    if (origin->depth > MAX_TEMPLATE_DEPTH)
        sema_stop(s, origin->point, "templates are instantiated deeper than the limit of %d", MAX_TEMPLATE_DEPTH);
    else if (s->instance_count > MAX_INSTANCES)
        sema_stop(s, origin->point, "the program is past the limit of %d template instances", MAX_INSTANCES);
    else if (templates->substitution_count > MAX_SUBSTITUTIONS)
        sema_stop(s, origin->point, "the program is past the limit of %d substitutions of template arguments",
                  MAX_SUBSTITUTIONS);
    if (s->is_stopped)
        sema_fail_silently(s);
    return !s->is_stopped;
}

static Trap *trap_for(Sema *s, Visit *visit, Purpose purpose) {
    switch (purpose) {
    case FOR_PATTERN: return &visit->trap;
    case FOR_TRIAL: visit->trap.is_substitution = true; return &visit->trap;
    case FOR_SUBSTITUTION: return s->at.trap;
    case FOR_DEFINITION: return s->at.trap && s->deferral ? &visit->trap : NULL;
    }
    UNREACHABLE();
}

static void enter(Sema *s, Visit *visit, Purpose purpose, TemplateText text) {
    *visit = (Visit){.outside = s->at, .access = s->access, .is_extern_c = s->is_extern_c};
    Context inside = {.horizon = text.horizon, .position = s->at.position};
    inside.scope = scope_new(s, SCOPE_TEMPLATE, text.scope);
    inside.trap = trap_for(s, visit, purpose);
    inside.is_pattern = purpose == FOR_PATTERN || (purpose == FOR_SUBSTITUTION && s->at.is_pattern);
    s->at = inside;
    s->is_extern_c = false;
}

/* With no `name`, the visit is no step of its own in the chain that a message shows. */
bool visit_begin(Sema *s, Visit *visit, Purpose purpose, TemplateText text, const char *name) {
    Origin *origin = sema_new_origin(s, name, s->at.position, true);
    if (!is_within_limits(s, purpose, origin))
        return false;
    enter(s, visit, purpose, text);
    s->at.scope->origin = origin;
    return true;
}

void visit_pattern(Sema *s, Visit *visit, TemplateText text) {
    enter(s, visit, FOR_PATTERN, text);
    parameters_bind(s, text.parameters, parameters_unbound(s, text.parameters));
}

const char *visit_end(Sema *s, Visit *visit) {
    s->at = visit->outside;
    s->access = visit->access;
    s->is_extern_c = visit->is_extern_c;
    return visit->trap.message;
}

/* Whoever fills a kernel's buffers needs the layout of what its parameters point to, even if the kernel does not. */
void template_finish(Sema *s) {
    Trap trap = {0};
    s->at.trap = &trap;
    s->deferral = &trap;
    for (size_t i = 0; i < s->kernels.count; i++) {
        TypeVec parameters = s->kernels.items[i]->type->parameters;
        for (size_t n = 0; n < parameters.count; n++)
            if (type_is_pointer(parameters.items[n]))
                type_is_complete(parameters.items[n]->base);
    }
    s->at.trap = NULL;
    s->deferral = NULL;
    s->templates->s = NULL;
}
