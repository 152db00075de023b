/* The constructors that the grammar's actions call. Each makes one node in the compilation's arena, or adds to one
 * and returns it. Those that declare a name also enter it into the parser's scope. */
#ifndef MINICU_PARSER_BUILD_BUILD_H
#define MINICU_PARSER_BUILD_BUILD_H

#include "parser/names.h"

/* ---- expr.c ---- */

/* `arguments` is NULL for a name with no `<...>`. */
AstName *build_name(Parser *p, Span span, const char *identifier, const AstTemplateArgumentVec *arguments);
AstName *build_global_scope(Parser *p, Span span);
AstName *build_qualified(Parser *p, Span span, AstName *scope, const AstName *last);
AstName *build_destructor_name(Parser *p, Span span, const AstName *type);
AstName *build_conversion_name(Parser *p, Span span, AstType *type);
AstTemplateArgumentVec build_add_template_argument(Parser *p, const AstTemplateArgumentVec *list,
                                                   AstTemplateArgument last, bool is_expansion);

AstExpr *build_expr(Parser *p, Span span, AstExprKind kind, AstExpr *lhs, AstExpr *rhs);
AstExpr *build_number(Parser *p, const Token *token);
AstExpr *build_character(Parser *p, const Token *token);
AstExpr *build_boolean(Parser *p, Span span, bool value);
AstExpr *build_string_literal(Parser *p, Span span, AstExpr *first, const Token *token);
AstExpr *build_named(Parser *p, Span span, AstExprKind kind, AstExpr *lhs, AstName *name);
AstExpr *build_typed(Parser *p, Span span, AstExprKind kind, AstType *type, AstExpr *lhs);
AstExpr *build_list(Parser *p, Span span, AstExprKind kind, AstExpr *lhs, AstExprVec items);
AstExpr *build_unary(Parser *p, Span span, AstOperator op, Span op_span, AstExpr *operand);
AstExpr *build_binary(Parser *p, Span span, AstOperator op, Span op_span, AstExpr *lhs, AstExpr *rhs);
AstExpr *build_assign(Parser *p, Span span, AstOperator op, Span op_span, AstExpr *lhs, AstExpr *rhs);
AstExpr *build_conditional(Parser *p, Span span, AstExpr *condition, AstExpr *yes, AstExpr *no);
AstExpr *build_cast(Parser *p, Span span, AstCast cast, AstType *type, AstExpr *operand);
AstExpr *build_construct(Parser *p, Span span, AstSpecifier type, AstExpr *arguments);
AstExprVec build_add_expr(Parser *p, AstExprVec list, AstExpr *last);

/* ---- type.c ---- */

AstSpecifier build_specifier(Parser *p, Span span, AstSpecifierKind kind, AstExpr *argument);
AstSpecifier build_align_as_type(Parser *p, Span span, AstType *type);
AstSpecifierVec build_first_specifier(Parser *p, AstSpecifier first);
AstSpecifierVec build_add_specifier(Parser *p, AstSpecifierVec list, AstSpecifier last);
AstType *build_type(Parser *p, Span span, AstSpecifierVec specifiers, AstDeclarator *declarator);

AstEnum *build_enum(Parser *p, bool is_scoped);
AstEnum *build_enum_name(Parser *p, Span span, AstEnum *enumeration, AstName *name);
AstEnum *build_add_enumerator(Parser *p, AstEnum *enumeration, AstEnumerator last);
AstEnum *build_enum_end(Parser *p, Span span, AstEnum *enumeration);

AstDeclarator *build_name_declarator(Parser *p, AstName *name);
AstDeclarator *build_pointer(Parser *p, Span span, AstDeclaratorKind kind, AstSpecifierVec qualifiers);
AstDeclarator *build_array(Parser *p, Span span, AstExpr *length);
AstDeclarator *build_parameters(Parser *p, Span span, AstParameterVec parameters, bool is_variadic);
/* Puts `last` where the abstract declarator `chain` ends, and returns the chain. */
AstDeclarator *build_innermost(AstDeclarator *chain, AstDeclarator *last);
AstDeclarator *build_derived(Parser *p, Span span, AstDeclarator *outer, AstDeclarator *inner);
AstParameter build_parameter(AstType *type, AstExpr *default_value);
AstParameterVec build_add_parameter(Parser *p, AstParameterVec list, AstParameter last);

/* ---- record.c ---- */

AstRecord *build_record(Parser *p, Span span, AstRecordKind kind, AstSpecifierVec attributes, AstName *name);

AstBase build_base(Parser *p, AstBase prefix, AstSpecifier type, bool is_expansion);
AstRecord *build_add_base(Parser *p, AstRecord *record, AstBase last);

/* Parses each of the members as a piece of its own. */
AstRecord *build_members(Parser *p, Span span, AstRecord *record, TokenRange members);

/* ---- decl.c ---- */

AstDecl *build_decl(Parser *p, Span span, AstDeclKind kind);
AstDecl *build_simple(Parser *p, Span span, AstSpecifierVec specifiers);
AstDecl *build_opaque_enum(Parser *p, Span span, AstEnum *enumeration);
AstDecl *build_declare(Parser *p, Span span, AstDecl *decl, AstInitDeclarator last);
AstDecl *build_initializer(Parser *p, Span span, AstDecl *decl, bool has_equals, AstExpr *initializer);
AstDecl *build_bit_field(Span span, AstDecl *decl, AstExpr *width);
AstInitDeclarator build_trailing_result(Parser *p, AstDeclarator *declarator, AstType *result);

/* Opens the scope of the function's body, with the parameters in it. */
AstDecl *build_function_head(Parser *p, AstDecl *decl);
AstDecl *build_function(Span span, AstDecl *head, AstStmt *body);
AstDecl *build_constructor(Span span, AstDecl *head, AstMemberInitializerVec initializers, AstStmt *body);
AstDecl *build_defaulted(Parser *p, Span span, AstDecl *head, AstDefinition definition);
AstMemberInitializerVec build_add_member(Parser *p, AstMemberInitializerVec list, AstMemberInitializer last);
AstDecl *build_pure(Parser *p, Span span, AstDecl *head, const AstExpr *zero);

AstDecl *build_linkage(Parser *p, Span span, const Token *language, AstDecl *inner);
AstDecl *build_alias(Parser *p, Span span, AstName *name, AstType *type);
AstDecl *build_using_name(Parser *p, Span span, AstName *scope, const AstName *last);
AstDecl *build_using_type(Parser *p, Span span, AstName *scope, const AstName *last);
AstDecl *build_using_namespace(Parser *p, Span span, AstName *name);
AstDecl *build_namespace_alias(Parser *p, Span span, AstName *name, AstName *target);
AstDecl *build_static_assert(Parser *p, Span span, AstExpr *condition, const AstExpr *message);

/* ---- template.c ---- */

AstTemplateParameter build_type_parameter(Span span, const char *name, bool is_pack);
AstTemplateParameter build_value_parameter(AstType *type, bool is_pack);
AstTemplateParameter build_template_parameter(Parser *p, Span span, AstTemplateParameterVec own, const char *name,
                                              bool is_pack);
AstTemplateParameterVec build_add_template_parameter(Parser *p, const AstTemplateParameterVec *list,
                                                     AstTemplateParameter last);
AstDecl *build_template(Parser *p, Span span, AstTemplateParameterVec parameters, AstDecl *inner);
AstDecl *build_instantiation(Parser *p, Span span, bool is_extern, AstDecl *inner);
AstDecl *build_guide(Parser *p, Span span, AstDecl *head, AstType *result);
AstName *build_decltype_scope(Parser *p, AstSpecifier type);

/* A `...` with the operators beside it. */
typedef struct FoldOperator {
    AstOperator op;
    bool assigns;
    Span span;
} FoldOperator;

AstExpr *build_fold(Parser *p, Span span, AstExpr *lhs, FoldOperator op, AstExpr *rhs);

/* ---- object.c ---- */

/* The `~T` of `p->~T()`. `scope` is NULL unless it is qualified. */
AstName *build_destroyed_name(Parser *p, Span span, AstName *scope, AstName *type);
AstExpr *build_conversion_call(Parser *p, Span span, AstExprKind access, AstExpr *object, AstType *type);

/* Adds a `*` or a `[n]` to the type after `new`. */
AstType *build_new_part(Parser *p, Span span, AstType *type, AstDeclarator *part);
AstExpr *build_new(Parser *p, Span span, bool is_global, const AstExprVec *placement, AstType *type,
                   AstExpr *initializer);
AstExpr *build_delete(Parser *p, Span span, AstDelete deletion, AstExpr *operand);

AstNameVec build_add_name(Parser *p, AstNameVec list, AstName *last);
AstDeclarator *build_bindings(Parser *p, Span span, AstNameVec names);

/* ---- lambda.c ---- */

/* Tells the lambdas around it of a name or a `this`, and returns that. */
AstExpr *build_use(Parser *p, AstExpr *use);

AstCapture build_capture(AstName *name, AstExpr *initializer, bool has_equals);
AstCaptureVec build_add_capture(Parser *p, AstCaptureVec list, Span span, AstCapture last);

/* `list` is NULL if there are no parentheses. The parameters enter the lambda's scope. */
AstDeclarator *build_lambda_parameters(Parser *p, Span span, AstSpecifierVec before, AstDeclarator *list,
                                       AstSpecifierVec after);
AstExpr *build_lambda(Parser *p, Span span, AstCaptureVec captures, AstDeclarator *list, AstType *result,
                      AstStmt *body);

/* ---- stmt.c ---- */

AstStmt *build_statement(Parser *p, Span span, AstStmtKind kind, AstExpr *value, AstStmt *body);
AstStmt *build_declaration_statement(Parser *p, AstDecl *decl);
AstStmt *build_block(Parser *p, Span span, AstStmtVec statements);
AstStmt *build_labeled(Parser *p, Span span, AstStmtKind kind, const Token *label, AstStmt *body);
AstStmt *build_for(AstStmt *init, AstStmt *condition, AstExpr *step);
AstStmt *build_range_for(Parser *p, Span span, AstDecl *variable, AstExpr *range);
AstStmtVec build_add_statement(Parser *p, AstStmtVec list, AstStmt *last);

/* `asm("text"`, and each list that follows it after one colon or two. */
AstStmt *build_asm(Parser *p, Span span, bool is_volatile, AstExpr *text);
AstStmt *build_asm_section(Parser *p, Span span, AstStmt *stmt, unsigned colon_count, AstAsmOperandVec operands);
AstAsmOperandVec build_add_asm_operand(Parser *p, AstAsmOperandVec list, AstAsmOperand last);

/* Each completes `head` with its body, and leaves the statement's `scope`. */
AstStmt *build_control(Parser *p, Span span, AstStmtKind kind, NameScope *scope, AstStmt *head, AstStmt *body);
AstStmt *build_if(Parser *p, Span span, NameScope *scope, bool is_constexpr, AstStmt *head, AstStmt *yes, AstStmt *no);

/* What stands for text that was skipped after a mistake. `names` is an AST_DECL_ERROR. */
AstStmt *build_skipped_statement(Parser *p, AstDecl *names);
AstStmt *build_skipped_head(Parser *p, AstDecl *names);

#endif
