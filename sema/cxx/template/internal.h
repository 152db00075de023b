/* What the files of this folder share. */
#ifndef MINICU_SEMA_CXX_TEMPLATE_INTERNAL_H
#define MINICU_SEMA_CXX_TEMPLATE_INTERNAL_H

#include "sema/cxx/deduce.h"

/* What sema keeps for all templates. It is made when the first is met. */
typedef struct Templates {
    Sema *s;        // NULL once sema has ended
    Map dependents; // by their identities
    size_t substitution_count, pack_element_count;
    Map unread; // by a template's name: the Trap of a specialisation that could not be read
} Templates;

Templates *templates_of(Sema *s);

/* ---- dependent.c: the types in a pattern ---- */

typedef enum DependentKind {
    DEPENDENT_AUTO,
    DEPENDENT_DECLTYPE_AUTO,
    DEPENDENT_CLASS,          // `pattern`, with its arguments left to deduce
    DEPENDENT_PARAMETER,      // the one at `index`
    DEPENDENT_SPECIALIZATION, // `pattern`<`arguments`>, of which some are dependent
    DEPENDENT_EXPANSION,      // `base`..., among a function's parameters
    DEPENDENT_OPAQUE,         // a non-deduced context: `typename T::type`, `decltype(a + b)`, `N + 1`
} DependentKind;

/* Equal ones are the same pointer. A parameter needs no depth: a member template is declared only in an instance of
 * its class, so no more than one list of parameters is ever unbound. */
struct Dependent {
    DependentKind kind;
    uint32_t index;
    Template *pattern;
    TemplateArgumentVec arguments; // with packs spread out
};

bool dependent_is(const Type *type, DependentKind kind);
const Type *dependent_parameter(Sema *s, uint32_t index, const char *name);
const Type *dependent_specialization(Sema *s, Template *pattern, TemplateArgumentVec arguments);
const Type *dependent_opaque(Sema *s, const char *identity, const char *spelling);

/* What stands for the value of `ast`, or NULL if that does not depend on an unbound parameter. */
const Type *dependent_value(Sema *s, const AstExpr *ast);

/* Whether the first `count` parts of `name` depend on an unbound parameter. */
bool dependent_in_name(Sema *s, const AstName *name, size_t count);

/* ---- argument.c ---- */

TemplateArgument argument_of_type(Sema *s, const Type *type);

/* One argument, or for `pattern...` any number, added to `out`. False if it reported an error. */
bool argument_check(Sema *s, AstTemplateArgument ast, TemplateArgumentVec *out);

bool argument_is_dependent(TemplateArgument argument);
bool arguments_are_dependent(TemplateArgumentVec arguments);

/* With the items of each pack in its place. */
TemplateArgumentVec arguments_spread(Sema *s, TemplateArgumentVec arguments);

/* A text that is equal for equal arguments alone ([temp.type]). */
const char *argument_identity(Sema *s, TemplateArgument argument);
const char *arguments_identity(Sema *s, TemplateArgumentVec arguments);

/* "float", and "Vec<float, 4>". */
const char *argument_spell(Sema *s, TemplateArgument argument);
const char *arguments_spell(Sema *s, const char *name, TemplateArgumentVec arguments);

/* ---- parameter.c ---- */

/* `decl` is an AST_DECL_TEMPLATE in the current scope. */
TemplateText parameters_text(Sema *s, const AstDecl *decl);

/* Within a pattern: the type of each value parameter, and NULL for the others. */
TypeVec parameters_types(Sema *s, AstTemplateParameterVec parameters);

/* The arguments that stand for the parameters themselves, in a pattern. */
TemplateArgumentVec parameters_unbound(Sema *s, AstTemplateParameterVec parameters);

/* Declares the first parameters in the current scope, one for each of the arguments. */
void parameters_bind(Sema *s, AstTemplateParameterVec parameters, TemplateArgumentVec arguments);

/* Binds all the parameters of the template's first declaration, after it has given defaults to the `arguments` that are
 * unknown and converted the values. False if it reported an error. */
bool parameters_settle(Sema *s, const Template *pattern, TemplateArgumentVec arguments);

/* Turns the `*arguments` that are written after a template's name into one for each parameter. False if it reported
 * an error. Arguments among which a `...` meets a parameter that is no pack are left as they are. */
bool parameters_match(Sema *s, const Template *pattern, TemplateArgumentVec *arguments, Span span);
bool parameters_are_blurred(const Template *pattern, TemplateArgumentVec written);

/* ---- visit.c: going to a template's text, and coming back ---- */

typedef enum Purpose {
    FOR_PATTERN,      // to read it with its parameters unbound; mistakes are trapped
    FOR_TRIAL,        // to see whether a substitution works. A failure is not an error (SFINAE)
    FOR_SUBSTITUTION, // as part of what is being checked, whose mistakes these are
    FOR_DEFINITION,   // to instantiate it. A mistake is an error, even during a trial
} Purpose;

typedef struct Visit {
    Context outside;
    Access access;
    bool is_extern_c;
    Trap trap;
} Visit;

/* Enters an empty scope for the parameters of `text`. False, with nothing to undo, if that is past a limit. */
bool visit_begin(Sema *s, Visit *visit, Purpose purpose, TemplateText text, const char *name);

/* Comes back, and returns the message of the mistake that the visit's own trap has caught, or NULL. */
const char *visit_end(Sema *s, Visit *visit);

/* Enters the text with its parameters unbound. */
void visit_pattern(Sema *s, Visit *visit, TemplateText text);

/* ---- match.c: deduction ---- */

typedef struct Slot {
    TemplateArgument argument;
    bool is_pack;
    bool is_given;              // it was written out, and is not deduced
    TemplateArgumentVec prefix; // the first items of a pack, which were written out
} Slot;

typedef struct Deduction {
    Sema *s;
    Slot *slots; // one for each parameter
    size_t count;
    TypeVec parameter_types; // see Template
    size_t first_forwarding; // only from this parameter on is `T &&` a forwarding reference
    const char *problem;     // NULL while all is well
} Deduction;

/* How the type of a call's argument may differ from the pattern ([temp.deduct.call]p4). */
typedef enum Leeway { LEEWAY_NONE = 0, LEEWAY_QUALIFIERS = 1, LEEWAY_DERIVED = 2 } Leeway;

Deduction match_start(Sema *s, const Template *pattern, TemplateArgumentVec given);
Deduction match_copy(const Deduction *d); // to try something on
void match_type(Deduction *d, const Type *pattern, const Type *type, unsigned leeway);
void match_types(Deduction *d, TypeVec patterns, TypeVec types);
void match_arguments(Deduction *d, TemplateArgumentVec patterns, TemplateArgumentVec arguments);
void match_length(Deduction *d, const Type *array_pattern, uint64_t length);

/* Whether anything is left to deduce from `pattern`. */
bool match_is_open(const Deduction *d, const Type *pattern);

/* Deduces the packs in `pattern` item by item: call match_item_begin, match the item, and call match_item_end. */
typedef struct PackMatch {
    VEC(size_t) slots;
    TemplateArgument *before;
    TemplateArgumentVec *items;
} PackMatch;

PackMatch match_pack_begin(Deduction *d, TemplateArgument pattern);
void match_item_begin(Deduction *d, PackMatch *pack);
void match_item_end(Deduction *d, PackMatch *pack, bool is_expansion);
void match_pack_end(Deduction *d, PackMatch *pack);

/* What has been found, with one argument for each parameter. */
TemplateArgumentVec match_result(const Deduction *d);

/* ---- pack.c ---- */

/* `ast` with each expression in it checked, and replaced by an AST_EXPR_CHECKED. Lists stay lists. */
AstExpr *pack_checked_item(Sema *s, const AstExpr *ast);

/* ---- call.c ---- */

void deduce_from_call(Deduction *d, TypeVec parameters, ArgumentVec arguments);

/* ---- partial.c ---- */

Template *template_new(Sema *s, TemplateKind kind, const AstNamePart *name, Scope *home, TemplateText text);

/* The primary template that `name` refers to, without its arguments. NULL if it reported an error. */
Template *partial_find_primary(Sema *s, const AstName *name, TemplateKind kind);

/* Declares `template <class T> ... name<T *>`, or finds its earlier declaration. NULL if it reported an error. */
Template *partial_declare(Sema *s, TemplateKind kind, const AstName *name, TemplateText text);

/* The primary template or the partial specialisation that is for `arguments`, and in `*deduced` its own. */
Template *partial_choose(Sema *s, Template *primary, TemplateArgumentVec arguments, TemplateArgumentVec *deduced);

/* ---- The kinds of template ---- */

void function_template_declare(Sema *s, TemplateText text);
void function_template_replace(Sema *s, TemplateText text);
void function_template_specialize(Sema *s, const AstDecl *decl);
void function_template_instantiate(Sema *s, const AstDecl *outer);

/* A function template that no scope knows of. NULL if its signature is wrong, with the reason in `*problem`. */
Template *function_template_read(Sema *s, TemplateText text, const char **problem);

void class_template_declare(Sema *s, TemplateText text, const AstRecord *ast);
void class_template_specialize(Sema *s, const AstRecord *ast);
const Type *class_template_instance(Sema *s, Template *pattern, TemplateArgumentVec arguments);

/* Has `record` defined from `ast`, in the current scope, when something needs it to be complete. */
void class_template_defer(Sema *s, Record *record, const AstRecord *ast, Scope *scope);

/* If `record` is such a class and still waits, keeps `text`, which defines a member of it, and returns true. */
bool class_template_postpone(Sema *s, const Record *record, const Instance *outer, TemplateText text);

void variable_template_declare(Sema *s, TemplateText text);
void variable_template_specialize(Sema *s, const AstDecl *decl);
Symbol variable_template_instance(Sema *s, Template *pattern, TemplateArgumentVec arguments);

void alias_template_declare(Sema *s, TemplateText text);

/* The `Box` of `template <class T> using Alias = Box<T>;`. NULL if the alias does more than rename a template. */
const Template *alias_template_renamed(Sema *s, const Template *alias);

/* The record that `decl` declares and does nothing else with, or NULL. */
const AstRecord *declared_record(const AstDecl *decl);

/* The name that `decl` declares, within any `template <...>`; or NULL. */
const AstName *declared_name(const AstDecl *decl);
bool declares_function(const AstDecl *decl);

/* ---- member.c ---- */

/* If `text` defines a member of a class template outside it, keeps it for the instances and returns true. */
bool member_keep_outside(Sema *s, TemplateText text);
void member_apply_outside(Sema *s, const Instance *instance, TemplateText text);

/* `template <> const int Traits<float>::digits = 24;` */
void member_specialize_variable(Sema *s, const AstDecl *decl);

/* ---- introspect.c ---- */

/* The value of one of the prelude's variable templates that only the compiler can work out, such as `__is_class<T>`. */
Expr *introspect(Sema *s, const char *name, TemplateArgumentVec arguments);

#endif
