/* Overload resolution, after [over.match]. It is the same three steps wherever C++ has a choice of functions:
 *
 *     1. The candidates are the functions that lookup found. A template's arguments are deduced first.
 *     2. A candidate is viable if each argument converts to its parameter. How well it does is a Match.
 *     3. The best is no worse than any other for every argument, and better for one (rank.c).
 *
 * Nothing is converted until the choice is made. Whether the choice is deleted or private is asked only then, too. */
#include "sema/cxx/class.h"
#include "sema/cxx/deduce.h"
#include "sema/cxx/overload/internal.h"
#include "sema/decl/function.h"
#include "sema/names/lookup.h"
#include "sema/node.h"

const Function *resolve_signature(const Symbol *symbol) {
    if (symbol->kind == SYMBOL_FUNCTION)
        return symbol->function;
    if (symbol->kind == SYMBOL_TEMPLATE)
        return symbol->pattern->prototype;
    return NULL;
}

bool overload_is_member(const Symbol *symbol) {
    const Function *function = resolve_signature(symbol);
    return function && function->source->home->record;
}

/* In `a + b`, a method `operator+` takes a as its object, and only b as an argument. */
static bool takes_first_as_object(const Call *call, const Symbol *symbol) {
    return call->is_operator && resolve_signature(symbol)->source->role == ROLE_METHOD;
}

/* The arguments that go to the candidate's parameters. */
static ArgumentVec passed_to(const Call *call, const Symbol *symbol) {
    ArgumentVec arguments = call->arguments;
    if (takes_first_as_object(call, symbol)) {
        arguments.items++;
        arguments.count--;
    }
    return arguments;
}

/* ---- Viable candidates ---- */

/* [over.match.funcs]: the object is matched as if against a reference with the method's qualifiers. But unless the
 * method ends in `&` or `&&`, it does not mind whether that is an lvalue. */
static Match match_object(Sema *s, const Function *method, const Expr *object) {
    const FunctionSource *source = method->source;
    Record *home = source->home->record;
    if (!object || !class_is_same_or_base(home, object->type))
        return (Match){.rank = RANK_EXACT}; // reported if this candidate is chosen

    // All the candidates count as members of the object's class, even those that it inherits.
    const Type *referent = type_with_qualifiers(s->c, object->type, source->self_qualifiers);
    Match match = {
        .rank = RANK_EXACT,
        .referent = referent,
        .binds_rvalue = source->method.takes_only_rvalue,
        .takes_any_category = !source->method.takes_only_lvalue && !source->method.takes_only_rvalue,
    };
    bool is_lvalue = node_is_lvalue(object);
    bool is_refused = is_lvalue ? source->method.takes_only_rvalue
                                : source->method.takes_only_lvalue && source->self_qualifiers != QUALIFIER_CONST;
    if (is_refused || !type_has_qualifiers_of(referent, object->type))
        match.rank = RANK_NONE;
    return match;
}

/* An operator that a class inherits competes with free functions, which see the operand as the derived class. */
static Match match_left_operand(Sema *s, const Symbol *symbol, const Function *method, const Expr *operand) {
    Match match = match_object(s, method, operand);
    const Record *own = operand->type->record;
    Record *home = method->source->home->record;
    bool is_conversion = strcmp(symbol->name, CONVERSION_NAME) == 0;
    if (match.rank == RANK_NONE || home == own || is_conversion || scope_find(own->scope, symbol->name))
        return match;
    match.rank = RANK_CONVERSION;
    match.derived = own;
    match.base = home;
    match.referent = type_with_qualifiers(s->c, home->type, method->source->self_qualifiers);
    return match;
}

static const Record *record_behind(const Type *parameter) {
    return parameter->kind == TYPE_REFERENCE ? parameter->base->record : parameter->record;
}

/* Why the constructor may not make `call->constructed` from a single argument, or NULL. */
static const char *rule_out_constructor(const Call *call, const Function *constructor) {
    if (call->arguments.count != 1 || constructor->type->parameters.count == 0)
        return NULL;
    const Type *parameter = constructor->type->parameters.items[0];
    const Record *taken = record_behind(parameter);
    const Record *home = constructor->source->home->record;
    if (parameter->record == home) // [class.copy.ctor]p5: to pass the argument would need this very constructor
        return "it takes its own class by value";
    if (taken == home && home != call->constructed && parameter->kind == TYPE_REFERENCE)
        return "a base's copy constructor is not inherited"; // [over.match.funcs]p8
    return NULL;
}

/* [over.best.ics]p4: without this, `X{{1}}` could always be read as a copy of `X{1}`, and that as a copy again. */
static bool allows_user_conversion(const Call *call, Argument argument, const Type *parameter) {
    if (call->is_conversion)
        return false;
    bool is_list_in_list = call->is_list && call->arguments.count == 1 && argument.braces;
    return !is_list_in_list || record_behind(parameter) != call->constructed;
}

static const char *match_arguments(Sema *s, const Call *call, Candidate *candidate) {
    TypeVec parameters = candidate->function->type->parameters;
    ArgumentVec arguments = passed_to(call, candidate->symbol);
    Match *matches = candidate->matches + (call->arguments.count - arguments.count);
    for (size_t i = 0; i < arguments.count; i++) {
        if (i >= parameters.count) {
            matches[i] = (Match){.rank = RANK_ELLIPSIS};
            continue;
        }
        bool allow_user = allows_user_conversion(call, arguments.items[i], parameters.items[i]);
        matches[i] = overload_match_argument(s, arguments.items[i], parameters.items[i], allow_user);
        if (matches[i].rank == RANK_NONE)
            return "an argument does not convert to its parameter";
    }
    return NULL;
}

static const char *match_self(Sema *s, const Call *call, Candidate *candidate) {
    Match self;
    if (takes_first_as_object(call, candidate->symbol)) {
        self = match_left_operand(s, candidate->symbol, candidate->function, call->arguments.items[0].value);
        candidate->matches[0] = self;
    } else {
        self = match_object(s, candidate->function, call->object);
        candidate->self = self;
        candidate->has_self = true;
    }
    if (self.rank != RANK_NONE)
        return NULL;
    if (self.takes_any_category)
        return "the object is const or volatile, and the method is not";
    return "the object does not suit the qualifiers after the method's parameters";
}

/* [over.match.viable]. Why the candidate is not viable, or NULL if it is. */
static const char *why_not_viable(Sema *s, const Call *call, Candidate *candidate) {
    Function *function = candidate->function;
    size_t count = passed_to(call, candidate->symbol).count;
    bool has_too_many = count > function->type->parameters.count && !function->type->is_variadic;
    if (count < call_required_count(function) || has_too_many)
        return "it takes another number of arguments";
    if (function->source->is_explicit && call->refuses_explicit)
        return "it is explicit";

    const char *problem = NULL;
    if (function->source->role == ROLE_METHOD)
        problem = match_self(s, call, candidate);
    else if (function->source->role == ROLE_CONSTRUCTOR)
        problem = rule_out_constructor(call, function);
    if (!problem)
        problem = match_arguments(s, call, candidate);
    if (!problem && class_is_ignored_move(s, function))
        problem = "a part of the class cannot be moved";
    return problem;
}

Candidate resolve_function(Sema *s, const Call *call, const Symbol *symbol, Function *function) {
    Candidate candidate = {.symbol = symbol, .function = function};
    candidate.matches = arena_alloc_array(s->arena, call->arguments.count, sizeof *candidate.matches);
    candidate.problem = why_not_viable(s, call, &candidate);
    return candidate;
}

static Candidate consider(Sema *s, const Call *call, const Symbol *symbol) {
    Candidate failed = {.symbol = symbol};
    if (!call->wants_template && !call->is_operator && template_comes_too_late(s, symbol, call->arguments)) {
        failed.problem = "it is declared after this template, and no argument depends on the template's parameters";
        return failed;
    }
    if (symbol->kind == SYMBOL_HOST_FUNCTION) {
        failed.problem = "it is a host function";
    } else if (!resolve_signature(symbol)) {
        failed.problem = "it could not be read";
    } else if (symbol->kind == SYMBOL_TEMPLATE) {
        ArgumentVec arguments = passed_to(call, symbol);
        Function *instance = template_instance(s, symbol->pattern, call->given, arguments, &failed.problem);
        if (instance)
            return resolve_function(s, call, symbol, instance);
    } else if (call->wants_template) {
        failed.problem = "it is not a template";
    } else {
        return resolve_function(s, call, symbol, symbol->function);
    }
    return failed;
}

void resolve_add_candidates(Sema *s, const Call *call, Resolution *r) {
    for (size_t i = 0; i < call->candidates.count; i++) {
        Candidate candidate = consider(s, call, call->candidates.items[i]);
        VEC_PUSH(s->arena, &r->all, candidate);
    }
}

/* ---- The best of them ---- */

static const Template *template_of(const Candidate *candidate) {
    if (!candidate->symbol || candidate->symbol->kind != SYMBOL_TEMPLATE)
        return NULL;
    return candidate->symbol->pattern;
}

static bool is_conversion_function(const Candidate *candidate) {
    return candidate->symbol && strcmp(candidate->symbol->name, CONVERSION_NAME) == 0;
}

/* [namespace.udecl]p15: a class's own method or constructor hides the one like it that `using` brought from a base. */
static bool hides(const Candidate *a, const Candidate *b) {
    const Record *derived = a->function->source->home->record;
    const Record *base = b->function->source->home->record;
    if (!derived || !base || !class_is_base_of(base, derived) || is_conversion_function(a))
        return false;
    TypeVec ours = a->function->type->parameters;
    TypeVec theirs = b->function->type->parameters;
    for (size_t i = 0; i < ours.count && i < theirs.count; i++)
        if (!type_equal(ours.items[i], theirs.items[i]))
            return false;
    return true;
}

/* [over.match.best]: what decides between candidates whose arguments are all equally good. */
static bool wins_tie(Sema *s, const Call *call, const Candidate *a, const Candidate *b) {
    if (is_conversion_function(a) && is_conversion_function(b)) {
        int order = rank_compare(a->result, b->result);
        if (order != 0)
            return order < 0;
    }

    const Template *x = template_of(a);
    const Template *y = template_of(b);
    if (!x != !y)
        return !x; // a plain function beats a template
    if (!a->symbol || !b->symbol)
        return a->symbol != NULL; // and replaces the built-in operator with the same parameters
    if (!x)
        return hides(a, b);

    if (deduce_is_more_special(s, y, x, call->arguments.count))
        return false;
    if (x->prototype->is_prelude != y->prototype->is_prelude)
        return y->prototype->is_prelude; // nvcc would not have seen ours without its header
    return deduce_is_more_special(s, x, y, call->arguments.count) || hides(a, b);
}

static bool beats(Sema *s, const Call *call, const Candidate *a, const Candidate *b) {
    int self_order = 0;
    if (a->has_self && b->has_self)
        self_order = rank_compare(a->self, b->self);
    bool is_better = self_order < 0;
    bool is_worse = self_order > 0;
    for (size_t i = 0; i < call->arguments.count; i++) {
        int order = rank_compare(a->matches[i], b->matches[i]);
        is_better |= order < 0;
        is_worse |= order > 0;
    }
    if (is_better || is_worse)
        return !is_worse;
    return wins_tie(s, call, a, b);
}

static Rank worst_rank(const Call *call, const Candidate *candidate) {
    Rank worst = RANK_EXACT;
    for (size_t i = 0; i < call->arguments.count; i++)
        if (candidate->matches[i].rank > worst)
            worst = candidate->matches[i].rank;
    return worst == RANK_UNDERLYING ? RANK_PROMOTION : worst;
}

/* If each of two is better for some argument, C++ calls it a tie. nvcc, after GCC, takes the one whose worst conversion
 * is the milder. So a class with `operator*(float)` and `operator float()` can be multiplied by 2. */
static bool beats_under_nvcc(Sema *s, const Call *call, const Candidate *a, const Candidate *b) {
    if (beats(s, call, a, b))
        return true;
    bool is_ours = a->function && a->function->is_prelude; // whose overloads need not be nvcc's
    return !is_ours && worst_rank(call, a) < worst_rank(call, b) && !beats(s, call, b, a);
}

typedef bool Beats(Sema *s, const Call *call, const Candidate *a, const Candidate *b);

/* "Beats" is only a partial order. So one pass finds the only candidate that can be best, and a second checks it. */
static void pick_by(Sema *s, const Call *call, Resolution *r, Beats *is_better) {
    r->best = NULL;
    r->rival = NULL;
    for (size_t i = 0; i < r->all.count; i++) {
        const Candidate *candidate = &r->all.items[i];
        if (!candidate->problem && (!r->best || is_better(s, call, candidate, r->best)))
            r->best = candidate;
    }
    for (size_t i = 0; r->best && i < r->all.count; i++) {
        const Candidate *other = &r->all.items[i];
        bool is_same = other == r->best || (other->function && other->function == r->best->function);
        if (!other->problem && !is_same && !is_better(s, call, r->best, other))
            r->rival = other;
    }
}

void resolve_pick(Sema *s, const Call *call, Resolution *r) {
    pick_by(s, call, r, beats);
    if (!r->rival || call->is_conversion)
        return;
    Resolution lenient = *r;
    pick_by(s, call, &lenient, beats_under_nvcc);
    if (!lenient.rival)
        *r = lenient;
}

Resolution resolve(Sema *s, const Call *call) {
    Resolution r = {0};
    resolve_add_candidates(s, call, &r);
    resolve_pick(s, call, &r);
    return r;
}

Function *overload_choose(Sema *s, const Call *call, bool *is_ambiguous) {
    Resolution r = resolve(s, call);
    *is_ambiguous = r.rival != NULL;
    return r.best ? r.best->function : NULL;
}

/* ---- Calling it ---- */

static Expr *call_chosen(Sema *s, const Call *call, const Symbol *symbol, Function *function) {
    Callee callee = {
        .function = function,
        .object = call->object,
        .is_qualified = call->is_qualified,
        .is_right_to_left = call->is_right_to_left,
        .is_launch = call->is_launch,
    };
    if (takes_first_as_object(call, symbol))
        callee.object = call->arguments.items[0].value;
    Expr *e = call_callee(s, callee, passed_to(call, symbol), call->span);

    bool is_inherited = call->constructed && call->constructed != function->source->home->record;
    if (is_inherited && !node_is_poison(e))
        return class_inherit_constructor(s, call->constructed, function, e);

    // `next().size()` still calls next if size is static.
    bool drops_object = call->is_object_written && function->source->role == ROLE_PLAIN;
    if (drops_object && call->object->kind != EXPR_VARIABLE)
        return node_comma(s, call->object, e);
    return e;
}

Expr *resolve_finish(Sema *s, const Call *call, const Resolution *r) {
    const Symbol *refused = report_refused_contender(call, r);
    if (!refused && report_unread_host_function(s, call, r))
        return node_poison(s, call->span);
    if (refused)
        lookup_report_refused(s, refused, call->span);
    else if (r->best && !r->rival)
        return call_chosen(s, call, r->best->symbol, r->best->function);
    else if (!report_has_poison(r))
        report_unresolved(s, call, r);
    return node_poison(s, call->span);
}

Expr *overload_call(Sema *s, const Call *call) {
    const Symbol *first = call->candidates.items[0];
    if (call_has_poison(call->arguments) || lookup_report_unusable(s, first, call->span))
        return node_poison(s, call->span);

    // With no choice to make, the call itself says best what is wrong with an argument.
    bool has_no_choice = call->candidates.count == 1 && first->kind == SYMBOL_FUNCTION && !call->wants_template;
    if (has_no_choice && !call->refuses_explicit)
        return call_chosen(s, call, first, first->function);

    Resolution r = resolve(s, call);
    return resolve_finish(s, call, &r);
}
