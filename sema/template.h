/* Function templates. An instance is made by checking the template's AST again, with its parameters bound. */
#ifndef MINICU_SEMA_TEMPLATE_H
#define MINICU_SEMA_TEMPLATE_H

#include "sema/call.h"

/* A type or a constant; neither, while it is not known. */
typedef struct TemplateArgument {
    const Type *type;
    Expr *value;
} TemplateArgument;
typedef VEC(TemplateArgument) TemplateArgumentVec;

/* One `template <...>` declaration, and where it stands. */
typedef struct TemplateText {
    const AstDecl *decl;
    Scope *scope;
    uint32_t horizon;
} TemplateText;

struct Template {
    TemplateText first, definition; // the definition's `decl` is NULL until there is one
    Function *prototype;            // its signature, with TYPE_DEPENDENT for the parameters
    Map instances;                  // by the spelling of their arguments
};

/* `template <...>` and, with nothing between the brackets, an explicit specialisation. */
void template_declare(Sema *s, const AstDecl *decl);

/* `template __global__ void k<16>(float *);` */
void template_instantiate_explicitly(Sema *s, const AstDecl *decl);

/* Evaluates the `<...>` after a name. False if it reported an error. */
bool template_check_arguments(Sema *s, const AstNamePart *part, TemplateArgumentVec *given);

/* The instance for the `given` arguments, with the rest deduced from a call's. It has no body yet. If there is none,
 * NULL, and `*problem` says why. */
Function *template_instance(Sema *s, Template *pattern, TemplateArgumentVec given, ArgumentVec arguments,
                            const char **problem);

/* Gives an instance its template's definition, if that has one. */
void template_define_instance(Sema *s, Function *instance);

/* For a signature that is being read as a pattern: the type `element[length]`; and `type`, or if it could not be
 * worked out without the arguments, one from which nothing is deduced. */
const Type *template_array_pattern(Sema *s, const Type *element, const AstExpr *length);
const Type *template_or_unknown(Sema *s, const Type *type);

#endif
