/* Overload resolution, after [over.match]: find the viable candidates, then the one that beats all the others. */
#include "sema/overload.h"

#include "sema/class.h"
#include "sema/convert.h"
#include "sema/deduce.h"
#include "sema/function.h"
#include "sema/init.h"
#include "sema/lookup.h"
#include "sema/node.h"

enum { MOST_CANDIDATE_NOTES = 6 };

typedef struct Candidate {
    Function *function; // NULL if a template's arguments could not be found
    const Symbol *symbol;
    const char *problem; // why it is not viable, or NULL
    bool has_self;
    Match self;
    Match *matches; // one for each of the call's arguments
} Candidate;

typedef struct Resolution {
    VEC(Candidate) all;
    const Candidate *best, *rival; // the rival is one that the best does not beat
} Resolution;

static bool has_signature(const Symbol *symbol) {
    return symbol->kind == SYMBOL_FUNCTION || symbol->kind == SYMBOL_TEMPLATE;
}

static bool is_refused(const Symbol *symbol) {
    return symbol->kind == SYMBOL_REFUSED || symbol->kind == SYMBOL_REFUSED_OVERLOAD;
}

bool overload_is_member(const Symbol *symbol) {
    if (!has_signature(symbol))
        return false;
    const Function *function = symbol->kind == SYMBOL_TEMPLATE ? symbol->pattern->prototype : symbol->function;
    return function->source->home->record != NULL;
}

static Match match_braces(Sema *s, const AstExpr *braces, const Type *type) {
    Trap trap = {0}, *outer = s->at.trap;
    s->at.trap = &trap;
    init_braces(s, type, braces);
    s->at.trap = outer;
    const Type *target = type->kind == TYPE_REFERENCE ? type->base : type;
    return (Match){.rank = trap.message ? RANK_NONE : target->kind == TYPE_RECORD ? RANK_USER : RANK_CONVERSION};
}

static Match match_self(Sema *s, const Function *method, const Expr *object) {
    const Type *self = type_qualified(s->c, method->source->home->record->type, method->source->self_qualifiers);
    bool fits = !object || object->type->record != self->record || type_has_qualifiers_of(self, object->type);
    return (Match){.rank = fits ? RANK_EXACT : RANK_NONE, .referent = self};
}

/* The arguments that go to the candidate's parameters. */
static ArgumentVec passed_to(const Call *call, const Symbol *symbol) {
    ArgumentVec arguments = call->arguments;
    if (call->is_operator && overload_is_member(symbol)) {
        arguments.items++;
        arguments.count--;
    }
    return arguments;
}

static const char *match_arguments(Sema *s, const Call *call, Candidate *candidate) {
    const Function *function = candidate->function;
    ArgumentVec arguments = passed_to(call, candidate->symbol);
    size_t first = call->arguments.count - arguments.count, count = function->type->parameters.count;
    if (arguments.count < call_required_count(function) || (arguments.count > count && !function->type->is_variadic))
        return "it takes another number of arguments";
    if (function->source->is_explicit && call->refuses_explicit)
        return "it is explicit";
    candidate->matches = arena_alloc_array(s->arena, call->arguments.count, sizeof *candidate->matches);
    if (function->source->role == ROLE_METHOD) {
        Match self = match_self(s, function, first ? call->arguments.items[0].value : call->object);
        *(first ? &candidate->matches[0] : &candidate->self) = self;
        candidate->has_self = !first;
        if (self.rank == RANK_NONE)
            return "the object is const or volatile, and the method is not";
    }
    for (size_t i = 0; i < arguments.count; i++) {
        Argument argument = arguments.items[i];
        const Type *type = i < count ? function->type->parameters.items[i] : NULL;
        Match match = !type            ? (Match){.rank = RANK_ELLIPSIS}
                      : argument.value ? convert_match(s, argument.value, type, !call->is_conversion)
                                       : match_braces(s, argument.braces, type);
        if (match.rank == RANK_NONE)
            return "an argument does not convert to its parameter";
        candidate->matches[first + i] = match;
    }
    return NULL;
}

static Candidate consider(Sema *s, const Call *call, const Symbol *symbol) {
    Candidate candidate = {.symbol = symbol};
    if (!has_signature(symbol))
        candidate.problem = symbol->kind == SYMBOL_HOST_FUNCTION ? "it is a host function" : "it could not be read";
    else if (symbol->kind == SYMBOL_TEMPLATE)
        candidate.function =
            template_instance(s, symbol->pattern, call->given, passed_to(call, symbol), &candidate.problem);
    else if (call->wants_template)
        candidate.problem = "it is not a template";
    else
        candidate.function = symbol->function;
    if (candidate.function)
        candidate.problem = match_arguments(s, call, &candidate);
    return candidate;
}

static bool beats(Sema *s, const Call *call, const Candidate *a, const Candidate *b) {
    int self_order = a->has_self && b->has_self ? convert_compare(a->self, b->self) : 0;
    bool is_better = self_order < 0, is_worse = self_order > 0;
    for (size_t i = 0; i < call->arguments.count; i++) {
        int order = convert_compare(a->matches[i], b->matches[i]);
        is_better |= order < 0;
        is_worse |= order > 0;
    }
    if (is_better || is_worse)
        return !is_worse;
    const Template *x = a->function->source->pattern, *y = b->function->source->pattern;
    if (!x || !y)
        return y != NULL; // a plain function beats a template
    if (x->prototype->is_prelude != y->prototype->is_prelude && !deduce_is_more_special(s, y, x))
        return y->prototype->is_prelude; // nvcc would not have seen ours without its header
    return deduce_is_more_special(s, x, y);
}

static Resolution resolve(Sema *s, const Call *call) {
    Resolution r = {0};
    for (size_t i = 0; i < call->candidates.count; i++) {
        Candidate candidate = consider(s, call, call->candidates.items[i]);
        VEC_PUSH(s->arena, &r.all, candidate);
    }
    for (size_t i = 0; i < r.all.count; i++)
        if (!r.all.items[i].problem && (!r.best || beats(s, call, &r.all.items[i], r.best)))
            r.best = &r.all.items[i];
    for (size_t i = 0; i < r.all.count; i++) {
        const Candidate *other = &r.all.items[i];
        if (!other->problem && other->function != r.best->function && !beats(s, call, r.best, other))
            r.rival = other;
    }
    return r;
}

static const char *spell_arguments(Sema *s, ArgumentVec arguments) {
    Text text = {.arena = s->arena};
    for (size_t i = 0; i < arguments.count; i++) {
        const Expr *value = arguments.items[i].value;
        text_printf(&text, "%s%s", i ? ", " : "", value ? sema_spell(s, type_unqualified(s->c, value->type)) : "{...}");
    }
    return text_string(&text);
}

static const char *spell_candidate(Sema *s, const Candidate *candidate) {
    const Symbol *symbol = candidate->symbol;
    if (!has_signature(symbol))
        return symbol->name;
    const Function *function = candidate->function               ? candidate->function
                               : symbol->kind == SYMBOL_TEMPLATE ? symbol->pattern->prototype
                                                                 : symbol->function;
    return arena_printf(s->arena, "%s(%s)", function->source_name, type_spell_parameters(s->c, function->type));
}

static void report_none_viable(Sema *s, const Call *call, const Resolution *r) {
    const Candidate *first = &r->all.items[0];
    Text builtins = {.arena = s->arena}; // the prelude has no lines for notes to point at
    size_t host_count = 0;
    for (size_t i = 0, shown = 0; i < r->all.count; i++) {
        const Candidate *candidate = &r->all.items[r->all.count - 1 - i];
        host_count += candidate->symbol->kind == SYMBOL_HOST_FUNCTION;
        if (candidate->function && candidate->function->is_prelude && shown++ < MOST_CANDIDATE_NOTES)
            text_printf(&builtins, "%s(%s)", builtins.length ? ", " : "; it takes such as ",
                        type_spell_parameters(s->c, candidate->function->type));
    }
    if (host_count == r->all.count)
        sema_error(s, call->span, "device code cannot call the host function '%s'; declare it __device__", call->name);
    else if (r->all.count == 1)
        sema_error(s, call->span, "cannot call '%s' with (%s): %s", call->name, spell_arguments(s, call->arguments),
                   first->problem);
    else
        sema_error(s, call->span, "no overload of '%s' takes (%s)%s", call->name, spell_arguments(s, call->arguments),
                   text_string(&builtins));
    for (size_t i = 0; i < r->all.count && i < MOST_CANDIDATE_NOTES; i++) {
        const Candidate *candidate = &r->all.items[i];
        if (r->all.count == 1)
            sema_note(s, candidate->symbol->span, "'%s' is declared here", call->name);
        else
            sema_note(s, candidate->symbol->span, "not '%s': %s", spell_candidate(s, candidate), candidate->problem);
    }
}

/* A candidate whose declaration was wrong might have been the one meant. */
static bool has_poisoned_candidate(const Resolution *r) {
    for (size_t i = 0; i < r->all.count; i++) {
        const Function *function = r->all.items[i].function;
        if (r->all.items[i].symbol->kind == SYMBOL_POISON)
            return true;
        for (size_t j = 0; function && j < function->type->parameters.count; j++)
            if (type_is_poison(function->type->parameters.items[j]))
                return true;
    }
    return false;
}

/* An overload that we could not read, and that nvcc might choose. Only a plain function that fits exactly is sure to
 * beat it. */
static const Symbol *refused_contender(const Call *call, const Resolution *r) {
    bool is_sure = r->best && !r->rival && !r->best->function->source->pattern;
    for (size_t i = 0; is_sure && i < call->arguments.count; i++)
        is_sure = r->best->matches[i].rank == RANK_EXACT;
    for (size_t i = 0; !is_sure && i < r->all.count; i++)
        if (is_refused(r->all.items[i].symbol))
            return r->all.items[i].symbol;
    return NULL;
}

static Expr *finish(Sema *s, const Call *call, const Resolution *r) {
    const Symbol *refused = refused_contender(call, r);
    if (refused) {
        lookup_report_refused(s, refused, call->span);
        return node_poison(s, call->span);
    }
    if (!r->best || r->rival) {
        if (has_poisoned_candidate(r))
            return node_poison(s, call->span);
        if (!r->best)
            report_none_viable(s, call, r);
        else
            sema_error(s, call->span, "the call of '%s' with (%s) is ambiguous: it could be '%s' or '%s'", call->name,
                       spell_arguments(s, call->arguments), spell_candidate(s, r->best), spell_candidate(s, r->rival));
        return node_poison(s, call->span);
    }
    ArgumentVec arguments = passed_to(call, r->best->symbol);
    Expr *object = arguments.count < call->arguments.count ? call->arguments.items[0].value : call->object;
    return call_function(s, r->best->function, object, arguments, call->span);
}

Expr *overload_call(Sema *s, const Call *call) {
    const Symbol *first = call->candidates.items[0];
    if (call_has_poison(call->arguments) || lookup_report_unusable(s, first, call->span))
        return node_poison(s, call->span);
    Function *chosen = first->kind == SYMBOL_FUNCTION ? first->function : NULL;
    Expr *e;
    if (chosen && call->candidates.count == 1 && !call->wants_template && !call->refuses_explicit) {
        e = call_function(s, chosen, call->object, call->arguments, call->span); // as in C: there is no choice
    } else {
        Resolution r = resolve(s, call);
        chosen = r.best ? r.best->function : NULL;
        e = finish(s, call, &r);
    }
    // `next().size()` still calls next if size is static.
    bool drops_object = call->is_object_written && chosen && chosen->source->role == ROLE_PLAIN;
    return drops_object && call->object->kind != EXPR_VARIABLE ? node_comma(s, call->object, e) : e;
}

Function *overload_choose(Sema *s, const Call *call, bool *is_ambiguous) {
    Resolution r = resolve(s, call);
    *is_ambiguous = r.rival != NULL;
    return r.best ? r.best->function : NULL;
}

/* The built-in operator competes too. It wins if the overload has to convert every operand that is a record or an
 * enum, and the built-in can take them all. */
static bool builtin_is_better(Sema *s, const Call *call, const Candidate *best) {
    for (size_t i = 0; i < call->arguments.count; i++) {
        const Expr *operand = call->arguments.items[i].value;
        bool is_own_type = operand->type->kind == TYPE_RECORD || operand->type->kind == TYPE_ENUM;
        if (is_own_type && best->matches[i].rank == RANK_EXACT)
            return false;
        if (operand->type->kind == TYPE_RECORD && !class_scalar_conversion(s, operand->type))
            return false;
    }
    return true;
}

Expr *overload_operator(Sema *s, const char *spelling, Span span, Expr *lhs, Expr *rhs) {
    Expr *operands[] = {lhs, rhs};
    bool has_own_type = false;
    for (size_t i = 0; i < 2 && operands[i]; i++)
        has_own_type |= operands[i]->type->kind == TYPE_RECORD || operands[i]->type->kind == TYPE_ENUM;
    if (!has_own_type)
        return NULL;
    Call call = {.span = span, .name = arena_printf(s->arena, "operator%s", spelling), .is_operator = true};
    Scope *here = s->at.scope;
    s->at.scope = scope_enclosing(here, SCOPE_NAMESPACE); // a method named operator+ does not hide the free ones
    call.candidates = lookup_identifier(s, call.name);
    s->at.scope = here;
    for (size_t i = 0; i < 2 && operands[i]; i++) {
        VEC_PUSH(s->arena, &call.arguments, (Argument){.value = operands[i]});
        lookup_beside_type(s, operands[i]->type, call.name, &call.candidates);
    }
    SymbolVec methods = lhs->type->record ? lookup_within(s, lhs->type->record->scope, call.name) : (SymbolVec){0};
    for (size_t i = 0; i < methods.count; i++)
        VEC_PUSH(s->arena, &call.candidates, methods.items[i]);
    Resolution r = resolve(s, &call);
    if (!r.best && !(lhs->type->record && refused_contender(&call, &r)))
        return has_poisoned_candidate(&r) ? node_poison(s, span) : NULL;
    return r.best && builtin_is_better(s, &call, r.best) ? NULL : finish(s, &call, &r);
}
