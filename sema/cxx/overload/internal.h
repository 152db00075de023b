/* What the files of overload resolution share, and sema/cxx/class/ uses to choose constructors. */
#ifndef MINICU_SEMA_CXX_OVERLOAD_INTERNAL_H
#define MINICU_SEMA_CXX_OVERLOAD_INTERNAL_H

#include "sema/cxx/overload.h"

/* A function that a call might mean, or a built-in operator. */
typedef struct Candidate {
    const Symbol *symbol; // NULL for a built-in operator
    Function *function;   // NULL too if a template's arguments could not be deduced
    const char *problem;  // why it is not viable, or NULL
    Match *matches;       // one for each of the call's arguments
    bool has_self;
    Match self;              // of the call's `object`
    Match result;            // of a conversion function: from what it returns to what is wanted
    const Type *operands[2]; // of a built-in operator
} Candidate;

typedef struct Resolution {
    VEC(Candidate) all;
    const Candidate *best;  // NULL if none is viable
    const Candidate *rival; // one that the best does not beat, which makes the call ambiguous
} Resolution;

/* resolve.c */

Candidate resolve_function(Sema *s, const Call *call, const Symbol *symbol, Function *function);
void resolve_add_candidates(Sema *s, const Call *call, Resolution *r);

/* Sets `best` and `rival` from `all`. */
void resolve_pick(Sema *s, const Call *call, Resolution *r);

/* The last two together. */
Resolution resolve(Sema *s, const Call *call);

/* Calls the best candidate, or reports why there is none. */
Expr *resolve_finish(Sema *s, const Call *call, const Resolution *r);

/* The function of a symbol, or a template's prototype; NULL for what could not be read. */
const Function *resolve_signature(const Symbol *symbol);

/* report.c */

/* Reports why `r` has no single best candidate. */
void report_unresolved(Sema *s, const Call *call, const Resolution *r);

/* Whether a candidate's declaration was wrong. It might have been the one meant. */
bool report_has_poison(const Resolution *r);

/* An overload that we could not read and that nvcc might choose, or NULL. */
const Symbol *report_refused_contender(const Call *call, const Resolution *r);
/* In `decltype` and its kin, reports a host function that nvcc might choose. Returns whether there is one. */
bool report_unread_host_function(Sema *s, const Call *call, const Resolution *r);

/* rank.c */

/* Negative if `a` is the better match, positive if `b` is, and 0 if neither. */
int rank_compare(Match a, Match b);

/* argument.c */

/* How any argument would initialise a `type`: a value, a list in braces or a set of overloads. */
Match overload_match_argument(Sema *s, Argument argument, const Type *type, bool allow_user);

/* user.c */

/* What the conversion functions that can be called on the record `e` return, templates and explicit ones aside. */
TypeVec overload_conversion_results(Sema *s, const Expr *e);

#endif
