/* Saying why overload resolution failed. */
#include "sema/cxx/overload/internal.h"
#include "sema/decl/function.h"
#include "support/text.h"

enum { MOST_CANDIDATE_NOTES = 6 };

typedef VEC(const Candidate *) CandidateVec;

bool report_has_poison(const Resolution *r) {
    for (size_t i = 0; i < r->all.count; i++) {
        const Candidate *candidate = &r->all.items[i];
        if (candidate->symbol && candidate->symbol->kind == SYMBOL_POISON)
            return true;
        for (size_t j = 0; candidate->function && j < candidate->function->type->parameters.count; j++)
            if (type_is_poison(candidate->function->type->parameters.items[j]))
                return true;
    }
    return false;
}

/* Only a plain function that fits exactly is sure to beat an overload of which we know nothing. */
static bool is_unbeatable(const Call *call, const Resolution *r) {
    if (!r->best || r->rival || (r->best->symbol && r->best->symbol->kind == SYMBOL_TEMPLATE))
        return false;
    for (size_t i = 0; i < call->arguments.count; i++)
        if (r->best->matches[i].rank != RANK_EXACT)
            return false;
    return true;
}

const Symbol *report_refused_contender(const Call *call, const Resolution *r) {
    if (is_unbeatable(call, r))
        return NULL;
    for (size_t i = 0; i < r->all.count; i++) {
        const Symbol *symbol = r->all.items[i].symbol;
        if (symbol && (symbol->kind == SYMBOL_REFUSED || symbol->kind == SYMBOL_REFUSED_OVERLOAD))
            return symbol;
    }
    return NULL;
}

/* nvcc knows the signature of a host function, and might find that it fits. We have only read its name. */
bool report_unread_host_function(Sema *s, const Call *call, const Resolution *r) {
    bool only_asks = sema_is_trying(s) || s->at.is_unevaluated;
    bool has_device_choice = r->best && (!r->best->function || r->best->function->source->is_device);
    if (!only_asks || has_device_choice || is_unbeatable(call, r))
        return false;
    for (size_t i = 0; i < r->all.count; i++) {
        const Symbol *symbol = r->all.items[i].symbol;
        if (symbol && symbol->kind == SYMBOL_HOST_FUNCTION) {
            sema_unsupported(s, call->span, "%s that asks about the host function '%s' is not supported",
                             sema_is_trying(s) ? "a template" : "device code", call->name);
            return true;
        }
    }
    return false;
}

static const char *spell_argument(Sema *s, Argument argument) {
    if (argument.value)
        return sema_spell(s, type_unqualified(s->c, argument.value->type));
    return argument.braces ? "{...}" : "an overloaded function";
}

static const char *spell_arguments(Sema *s, ArgumentVec arguments) {
    Text text = {.arena = s->arena};
    for (size_t i = 0; i < arguments.count; i++)
        text_printf(&text, "%s%s", i ? ", " : "", spell_argument(s, arguments.items[i]));
    return text_string(&text);
}

static const char *spell_candidate(Sema *s, const Call *call, const Candidate *candidate) {
    if (!candidate->symbol) {
        const char *left = sema_spell(s, candidate->operands[0]);
        if (call->arguments.count == 1)
            return arena_printf(s->arena, "built-in %s(%s)", call->name, left);
        return arena_printf(s->arena, "built-in %s(%s, %s)", call->name, left, sema_spell(s, candidate->operands[1]));
    }
    const Function *function = candidate->function ? candidate->function : resolve_signature(candidate->symbol);
    if (!function)
        return candidate->symbol->name;
    return arena_printf(s->arena, "%s(%s)", function->source_name, type_spell_parameters(s->c, function->type));
}

/* The candidates that someone wrote. The copies and moves that sema declares would only be in the way. */
static CandidateVec written_candidates(Sema *s, const Resolution *r) {
    CandidateVec written = {0};
    for (size_t i = 0; i < r->all.count; i++) {
        const Candidate *candidate = &r->all.items[i];
        bool is_implicit = candidate->function && candidate->function->source->method.is_implicit;
        if (candidate->symbol && !is_implicit)
            VEC_PUSH(s->arena, &written, candidate);
    }
    return written;
}

static bool are_all_on_host(CandidateVec candidates) {
    for (size_t i = 0; i < candidates.count; i++)
        if (candidates.items[i]->symbol->kind != SYMBOL_HOST_FUNCTION)
            return false;
    return candidates.count > 0;
}

/* The prelude has no lines for notes to point at, so its candidates go into the message. */
static const char *spell_prelude_candidates(Sema *s, CandidateVec candidates) {
    Text text = {.arena = s->arena};
    size_t shown = 0;
    for (size_t i = candidates.count; i > 0 && shown < MOST_CANDIDATE_NOTES; i--) {
        const Function *function = candidates.items[i - 1]->function;
        if (!function || !function->is_prelude)
            continue;
        text_add(&text, shown == 0 ? "; it takes such as " : ", ");
        text_printf(&text, "(%s)", type_spell_parameters(s->c, function->type));
        shown++;
    }
    return text_string(&text);
}

static void report_none_viable(Sema *s, const Call *call, const Resolution *r) {
    CandidateVec written = written_candidates(s, r);
    const char *arguments = spell_arguments(s, call->arguments);
    if (are_all_on_host(written))
        sema_error(s, call->span, "device code cannot call the host function '%s'; declare it __device__", call->name);
    else if (written.count == 1)
        sema_error(s, call->span, "cannot call '%s' with (%s): %s", call->name, arguments, written.items[0]->problem);
    else
        sema_error(s, call->span, "no overload of '%s' takes (%s)%s", call->name, arguments,
                   spell_prelude_candidates(s, written));

    for (size_t i = 0; i < written.count && i < MOST_CANDIDATE_NOTES; i++) {
        const Candidate *candidate = written.items[i];
        Span declared = candidate->symbol->span;
        if (written.count == 1)
            sema_note(s, declared, "'%s' is declared here", call->name);
        else
            sema_note(s, declared, "not '%s': %s", spell_candidate(s, call, candidate), candidate->problem);
    }
}

void report_unresolved(Sema *s, const Call *call, const Resolution *r) {
    if (!r->best) {
        report_none_viable(s, call, r);
        return;
    }
    sema_error(s, call->span, "the call of '%s' with (%s) is ambiguous: it could be '%s' or '%s'", call->name,
               spell_arguments(s, call->arguments), spell_candidate(s, call, r->best),
               spell_candidate(s, call, r->rival));
}
