/* Class templates. To name `Vec<float, 4>` makes only an incomplete class. It is defined when something needs its size
 * or its members ([temp.inst]p1), which is what lets `List<T>` hold a pointer to a `List<T>`. */
#include "sema/cxx/template/internal.h"
#include "sema/decl/record.h"
#include "sema/names/lookup.h"

/* ---- Completing ---- */

/* A class that waits for its definition: an instance, or a class that is nested in one. */
typedef struct Pending {
    Completer completer;
    Templates *templates;
    Record *record;
    TemplateText text;    // of a nested class,
    const AstRecord *ast; // with its definition
    const Instance *outer;
    TemplateTextVec members; // of a nested class, which are defined outside the template
    Trap failure;            // a mistake that has been put off, and is reported at each use
} Pending;

static void define(Sema *s, Record *record, const AstRecord *ast) {
    record->completer = NULL;
    record->is_union = ast->kind == AST_UNION;
    record->span = ast->name->span;
    record->scope->parent = s->at.scope;
    record->scope->origin = s->at.scope->origin;
    size_t failures = s->failures;
    record_define(s, record, ast);
    if (record->instance)
        record->instance->has_failed = s->failures > failures || (s->at.trap && s->at.trap->message);
}

static void define_instance(Sema *s, Instance *instance, Template *chosen) {
    TemplateText text = chosen->definition;
    parameters_bind(s, text.parameters, instance->deduced);
    s->at.scope = scope_reenter(s, chosen->home, s->at.scope);
    define(s, instance->record, declared_record(text.decl));

    VEC_PUSH(s->arena, &chosen->made, instance);
    for (size_t i = 0; i < chosen->members.count; i++)
        member_apply_outside(s, instance, chosen->members.items[i]);
}

static void put_off_failure(Pending *pending, Trap failure) {
    pending->failure = failure;
    pending->record->is_complete = false;
    pending->record->completer = &pending->completer;
}

static void complete(Completer *completer) {
    Pending *pending = (Pending *)completer;
    Sema *s = pending->templates->s;
    if (!s)
        return;
    if (pending->failure.message) {
        sema_unsupported(s, pending->failure.span, "%s", pending->failure.message);
        return;
    }

    Record *record = pending->record;
    Template *chosen = NULL;
    TemplateText text = pending->text;
    if (!pending->ast) {
        record->completer = NULL; // a partial specialisation may ask for this very class
        chosen = partial_choose(s, record->instance->pattern, record->instance->arguments, &record->instance->deduced);
        record->completer = completer;
        text = chosen->definition;
    }

    Visit visit;
    const char *name = scope_qualify(s, record->scope->parent, record->scope->name);
    bool is_defined = pending->ast || text.decl;
    if (!is_defined || !visit_begin(s, &visit, FOR_DEFINITION, text, name))
        return;
    if (chosen)
        define_instance(s, record->instance, chosen);
    else
        define(s, record, pending->ast);
    for (size_t i = 0; i < pending->members.count; i++)
        member_apply_outside(s, pending->outer, pending->members.items[i]);

    if (visit_end(s, &visit)) {
        put_off_failure(pending, visit.trap);
        sema_unsupported(s, pending->failure.span, "%s", pending->failure.message);
    }
}

static Pending *wait_for_use(Sema *s, Record *record) {
    Pending *pending = arena_alloc(s->arena, sizeof *pending);
    *pending = (Pending){.completer.complete = complete, .templates = templates_of(s), .record = record};
    record->completer = &pending->completer;
    return pending;
}

void class_template_defer(Sema *s, Record *record, const AstRecord *ast, Scope *scope) {
    Pending *pending = wait_for_use(s, record);
    pending->ast = ast;
    pending->text = (TemplateText){.scope = scope, .horizon = s->at.horizon};
}

bool class_template_postpone(Sema *s, const Record *record, const Instance *outer, TemplateText text) {
    Pending *pending = (Pending *)record->completer;
    if (!pending || !pending->ast)
        return false;
    pending->outer = outer;
    VEC_PUSH(s->arena, &pending->members, text);
    return true;
}

/* ---- Naming ---- */

const Type *class_template_instance(Sema *s, Template *pattern, TemplateArgumentVec arguments) {
    const char *identity = arguments_identity(s, arguments);
    Instance *instance = map_get(&pattern->instances, identity);
    if (instance)
        return instance->record->type;

    // It starts as an unnamed class, since its name is its template's and must not be declared again.
    AstRecord head = {.kind = declared_record(pattern->declarations.items[0].decl)->kind, .span = pattern->span};
    Scope *here = s->at.scope;
    s->at.scope = pattern->home;
    Record *record = record_check(s, &head, true)->record;
    s->at.scope = here;

    instance = arena_alloc(s->arena, sizeof *instance);
    *instance = (Instance){.pattern = pattern, .arguments = arguments, .record = record};
    record->instance = instance;
    record->name = pattern->name;
    record->spelling = arguments_spell(s, pattern->name, arguments);
    record->scope->name = record->spelling;
    wait_for_use(s, record);
    map_put(s->arena, &pattern->instances, identity, instance);
    return record->type;
}

/* ---- Declaring ---- */

static bool have_same_parameters(AstTemplateParameterVec a, AstTemplateParameterVec b) {
    bool is_same = a.count == b.count;
    for (size_t i = 0; is_same && i < a.count; i++)
        is_same = a.items[i].kind == b.items[i].kind && a.items[i].is_pack == b.items[i].is_pack;
    return is_same;
}

static Template *declare_primary(Sema *s, TemplateText text, const AstName *name) {
    Scope *home = lookup_is_qualified(name) ? lookup_qualifier(s, name) : scope_home(s->at.scope);
    if (!home)
        return NULL;
    const AstNamePart *part = lookup_last_part(name);
    const Symbol *earlier = scope_find(home, part->identifier);
    if (!earlier || earlier->kind != SYMBOL_TEMPLATE_NAME || earlier->pattern->kind != TEMPLATE_CLASS) {
        Template *pattern = template_new(s, TEMPLATE_CLASS, part, home, text);
        scope_declare(s, home, (Symbol){SYMBOL_TEMPLATE_NAME, pattern->name, part->span, .pattern = pattern});
        return pattern;
    }

    Template *pattern = earlier->pattern;
    if (!have_same_parameters(pattern->declarations.items[0].parameters, text.parameters)) {
        sema_error(s, part->span, "'%s' was declared before with other template parameters", pattern->name);
        sema_note(s, pattern->span, "the earlier declaration is here");
        return NULL;
    }
    VEC_PUSH(s->arena, &pattern->declarations, text);
    return pattern;
}

void class_template_declare(Sema *s, TemplateText text, const AstRecord *ast) {
    bool is_partial = lookup_last_part(ast->name)->has_arguments;
    Template *pattern =
        is_partial ? partial_declare(s, TEMPLATE_CLASS, ast->name, text) : declare_primary(s, text, ast->name);
    if (!pattern || !ast->has_body)
        return;
    if (pattern->definition.decl) {
        sema_error(s, ast->name->span, "'%s' is already defined", pattern->name);
        sema_note(s, pattern->span, "the earlier definition is here");
        return;
    }
    pattern->definition = text;
    pattern->span = ast->name->span;
}

/* [temp.expl.spec]: `template <> struct Vec<bool, 1> {...}` is an ordinary class, with an instance's name. It may also
 * take the place of a class that is nested in an instance. */
void class_template_specialize(Sema *s, const AstRecord *ast) {
    SymbolVec found = lookup_name(s, ast->name);
    if (found.count == 0) {
        lookup_report_unknown(s, ast->name, "template");
        return;
    }
    if (lookup_report_unusable(s, found.items[0], ast->name->span))
        return;
    Record *record = found.items[0]->kind == SYMBOL_TYPE ? found.items[0]->type->record : NULL;
    if (!record || !(record->instance || record->scope->origin)) {
        sema_error(s, ast->name->span, "'%s' is not an instance of a class template", sema_text(s, ast->name->span));
        return;
    }
    if (record->is_being_defined || record->is_complete) {
        bool is_repeated = record->instance && record->instance->is_specialized;
        Trap *trap = s->at.trap;
        s->at.trap = NULL; // the instance is in use, even if this declaration seems to be the host's
        sema_error(s, ast->name->span, "'%s' is %s", sema_spell(s, record->type),
                   is_repeated ? "already defined" : "specialised after it has been instantiated");
        s->at.trap = trap;
        return;
    }

    record->completer = NULL;
    if (record->instance)
        record->instance->is_specialized = true;
    if (!ast->has_body)
        return;
    Scope *here = s->at.scope;
    s->at.scope = scope_reenter(s, scope_home(record->scope->parent), here);
    define(s, record, ast);
    s->at.scope = here;
    if (s->at.trap && s->at.trap->message) // it may be for the host alone
        put_off_failure(wait_for_use(s, record), *s->at.trap);
}
