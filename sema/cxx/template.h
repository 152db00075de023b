/* Templates, as the rest of sema sees them. docs/templates.md explains the design.
 *
 * A template is kept as its AST. To instantiate it is to check that AST again, in a scope where its parameters are
 * bound to arguments. So there is no second implementation of C++ that works on dependent code. Only a signature is
 * read while its parameters are unbound, as a pattern to deduce them from. */
#ifndef MINICU_SEMA_CXX_TEMPLATE_H
#define MINICU_SEMA_CXX_TEMPLATE_H

#include "sema/decl/declarator.h"
#include "sema/expr/call.h"

typedef enum TemplateArgumentKind {
    ARGUMENT_IS_UNKNOWN,  // not deduced yet
    ARGUMENT_IS_TYPE,     // `type`
    ARGUMENT_IS_VALUE,    // the constant `value`; or in a pattern `type`, a TYPE_DEPENDENT that stands for it
    ARGUMENT_IS_TEMPLATE, // `pattern`
    ARGUMENT_IS_PACK,     // `items`
} TemplateArgumentKind;

typedef struct TemplateArgument TemplateArgument;
typedef VEC(TemplateArgument) TemplateArgumentVec;

struct TemplateArgument {
    TemplateArgumentKind kind;
    const Type *type;
    Expr *value;
    Template *pattern;
    TemplateArgumentVec items;
    const Argument *overloads; // a value that is the name of several functions, until its parameter chooses one
    bool is_expansion;         // in a pattern: it stands for any number of arguments, as `Ts *...` does
    bool is_own_name;          // a class template's name within itself, which may mean the instance or the template
    bool keeps_type;           // a value that was deduced from another template's, and so may not be converted
};

/* One `template <...>` declaration, and where it stands. */
typedef struct TemplateText {
    AstTemplateParameterVec parameters;
    const AstDecl *decl; // what follows the parameters
    Scope *scope;
    uint32_t horizon;
    AstDeclVec typedefs; // of an implicit deduction guide: those of its class, which `decl` may use
} TemplateText;
typedef VEC(TemplateText) TemplateTextVec;

typedef enum TemplateKind {
    TEMPLATE_FUNCTION,
    TEMPLATE_CLASS,
    TEMPLATE_ALIAS,
    TEMPLATE_VARIABLE,
    TEMPLATE_PARAMETER, // in a pattern: the `Box` of `template <template <class> class Box>`
} TemplateKind;

/* A template, or a partial specialisation of one. */
struct Template {
    TemplateKind kind;
    const char *name;
    Span span;
    Scope *home;
    TemplateTextVec declarations; // any of which may give a parameter its default
    TemplateText definition;      // its `decl` is NULL until there is one
    Map instances;                // by the identity of their arguments
    TypeVec parameter_types;      // where there is deduction: those of its value parameters, and NULL for the others

    // Of a function
    Function *prototype;     // its signature, as a pattern
    bool is_replaced;        // of a member: its definition is for this one instance of its class
    bool is_written_guide;   // a deduction guide that is not implicit
    size_t class_parameters; // of an implicit deduction guide: how many of its parameters are its class's

    // Of a class or a variable
    Template *primary;           // NULL unless this is a partial specialisation
    TemplateArgumentVec shape;   // the arguments that it is for, as a pattern: the `<T *, 4>` of `Vec<T *, 4>`
    VEC(Template *) partials;    // of a primary template
    TemplateTextVec members;     // that are defined outside the class
    VEC(struct Instance *) made; // the classes that have been made from this definition
    SymbolVec guides;            // the deduction guides that are written for it
    SymbolVec implicit_guides;   // made when first needed

    const Type *placeholder; // of a parameter
};

/* What a class was made from. */
typedef struct Instance {
    Template *pattern;             // the primary template
    TemplateArgumentVec arguments; // one for each of its parameters
    Record *record;
    TemplateArgumentVec deduced; // for the parameters of the definition that was chosen
    bool is_specialized;         // it has a definition of its own, after `template <>`
    bool has_failed;             // its definition has a mistake, which has been reported, and so it may lack members
} Instance;

/* ---- Declarations ---- */

/* `template <...>` and, with nothing between the brackets, an explicit specialisation. */
void template_declare(Sema *s, const AstDecl *decl);

/* `template __global__ void k<16>(float *);` */
void template_instantiate_explicitly(Sema *s, const AstDecl *decl);

/* `Box(const char *) -> Box<Text>;` */
void template_declare_guide(Sema *s, const AstDecl *decl);

/* [temp.inst]p2: an instance of a class has only the declarations of its static variables and its nested classes.
 * These keep the definitions until something needs them. */
void template_defer_variable(Sema *s, const Specifiers *specifiers, Declared declared, const AstInitDeclarator *ast);
void template_defer_record(Sema *s, const AstRecord *ast);

/* What a SYMBOL_DEFERRED stands for, which is defined now. */
Symbol *template_resolve_deferred(Sema *s, Symbol *symbol);

/* A specialisation that cannot be read may be the very one that device code needs. After the first of these, the
 * templates called `name` report `failure` instead of choosing a definition. The second does the same if `decl`, which
 * has failed, is a specialisation whose unknown arguments may be device code's. That of a function or of a member has
 * no such choice to wait for, and so is reported at once. */
void template_note_unread(Sema *s, const char *name, Trap failure);
void template_note_failure(Sema *s, const AstDecl *decl, const Trap *trap);

/* Notes in the current class that `decl` declares a friend. */
void template_note_friend(Sema *s, const AstDecl *decl);

/* Whether a substitution that is being tried here is that of a friend of `record`. */
bool template_tries_as_friend(const Sema *s, const Record *record);

/* Ends all instantiation. A class that nothing has needed stays incomplete. */
void template_finish(Sema *s);

/* ---- Names ---- */

/* Evaluates the `<...>` after a name. False if it reported an error. */
bool template_check_arguments(Sema *s, const AstNamePart *part, TemplateArgumentVec *given);

/* The type or the variable that `part`, such as `Vec<float, 4>`, names. Its identifier has been found to be `symbol`,
 * which is no function. Poison if it reported an error. */
Symbol template_apply(Sema *s, const Symbol *symbol, const AstNamePart *part);
Symbol template_apply_to(Sema *s, Template *pattern, TemplateArgumentVec given, Span span);

/* The template that `symbol` means when arguments follow it, or NULL. */
Template *template_named(const Symbol *symbol);

/* The `T` of `std::initializer_list<T>`, or NULL if `type` is no such class. */
const Type *template_list_element(Sema *s, const Type *type);

/* ---- Functions ---- */

/* The instance for the `given` arguments, with the rest deduced from a call's. It has no body yet. If there is none,
 * NULL, and `*problem` says why. */
Function *template_instance(Sema *s, Template *pattern, TemplateArgumentVec given, ArgumentVec arguments,
                            const char **problem);

/* The same for `template <class T> operator T()`, as it converts to `target`; and for the instance whose type is
 * `wanted`, as when its address is taken. */
Function *template_instance_for_conversion(Sema *s, Template *pattern, const Type *target, const char **problem);
Function *template_instance_of_type(Sema *s, Template *pattern, TemplateArgumentVec given, const Type *wanted,
                                    const char **problem);

/* [temp.nondep]: a call whose arguments do not depend on a parameter means what it meant where its template was
 * written. Whether `candidate`, which only the arguments have led to, was declared too late for that. */
bool template_comes_too_late(const Sema *s, const Symbol *candidate, ArgumentVec arguments);

/* Gives an instance its template's definition, if that has one. */
void template_define_instance(Sema *s, Function *instance);

/* ---- Patterns: these are for when `s->at.is_pattern` ---- */

/* A type that stands for what cannot be worked out without the arguments, or NULL if it can be. */
const Type *template_dependent_name(Sema *s, const AstName *name);
const Type *template_dependent_decltype(Sema *s, const AstExpr *operand);
const Type *template_dependent_array(Sema *s, const Type *element, const AstExpr *length);

/* `type`, or if it is poison one from which nothing is deduced. The mistake will be met again in each instance. */
const Type *template_or_unknown(Sema *s, const Type *type);

/* ---- Packs ---- */

/* A walk through the elements of the packs that the pattern of a `...` names:
 *
 *     for (PackWalk e = pack_expand_type(s, pattern); pack_next(s, &e);)
 *         ... check the pattern, in which each pack's name now means one element ... */
typedef struct PackWalk {
    SymbolVec packs;
    size_t length, next;
    Scope *outer;
    bool is_open;    // in a pattern: this element itself stands for any number
    bool has_failed; // which has been reported
} PackWalk;

/* Either of `value` and `name` may be NULL. */
PackWalk pack_expand_type(Sema *s, const AstType *pattern);
PackWalk pack_expand(Sema *s, const AstName *name, const AstExpr *value, Span span);
bool pack_next(Sema *s, PackWalk *expansion);

/* In a pattern, the type `element...`. */
const Type *pack_type(Sema *s, const Type *element);

/* Declares a pack in the current scope. */
void pack_declare(Sema *s, const char *name, Span span, SymbolVec elements);

/* The classes that `ast` names, of which there may be any number. `*is_dependent` is set if that takes a template's
 * parameter ([temp.dep]p3). */
TypeVec pack_base_types(Sema *s, const AstBase *ast, bool *is_dependent);

/* See expr_expand. */
const AstExpr *pack_expand_items(Sema *s, const AstExpr *list);

/* A fold, or `sizeof...`. */
Expr *pack_check_expression(Sema *s, const AstExpr *ast);

#endif
