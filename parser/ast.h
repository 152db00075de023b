/* The abstract syntax tree: what was written, with nothing resolved or checked. Sema reads it and never changes it.
 * All of it lives in the compilation's arena, and identifiers are interned. */
#ifndef MINICU_PARSER_AST_H
#define MINICU_PARSER_AST_H

#include "support/compilation.h"
#include "support/vec.h"

typedef struct AstDecl AstDecl;
typedef struct AstDeclarator AstDeclarator;
typedef struct AstExpr AstExpr;
typedef struct AstStmt AstStmt;
typedef struct AstType AstType;
typedef VEC(AstDecl *) AstDeclVec;
typedef VEC(AstExpr *) AstExprVec;
typedef VEC(AstStmt *) AstStmtVec;

/* ---- Names ---- */

/* Exactly one of the two is set. */
typedef struct AstTemplateArgument {
    AstType *type;
    AstExpr *value;
} AstTemplateArgument;
typedef VEC(AstTemplateArgument) AstTemplateArgumentVec;

typedef struct AstNamePart {
    Span span;
    const char *identifier; // also "operator+", "operator[]", "operator()", "~Point", and "operator" for a conversion
    bool has_arguments;     // `f<>` has, though there are none
    AstTemplateArgumentVec arguments;
} AstNamePart;

/* `x`, `::ns::f<int, 4>`, `std::numeric_limits<T>::max`, `Point::operator float`. */
typedef struct AstName {
    Span span;
    bool is_global; // starts with `::`
    VEC(AstNamePart) parts;
    AstType *conversion; // the `float` of `operator float`
} AstName;

/* ---- Expressions ---- */

typedef enum AstOperator {
    OP_NONE, // of a plain `=`
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_LESS,
    OP_LESS_EQUAL,
    OP_GREATER,
    OP_GREATER_EQUAL,
    OP_LOGICAL_AND,
    OP_LOGICAL_OR,
    OP_COMMA,
    OP_PLUS, // the unary ones
    OP_NEGATE,
    OP_COMPLEMENT,
    OP_NOT,
    OP_DEREFERENCE,
    OP_ADDRESS,
    OP_PRE_INCREMENT,
    OP_PRE_DECREMENT,
    OP_POST_INCREMENT,
    OP_POST_DECREMENT,
} AstOperator;

/* "+", "<<", "++". */
const char *ast_operator_spelling(AstOperator op);

typedef enum AstExprKind {
    AST_EXPR_INTEGER,     // `integer`
    AST_EXPR_FLOATING,    // `floating`
    AST_EXPR_CHARACTER,   // `integer.value`, its one byte
    AST_EXPR_BOOLEAN,     // `integer.value`
    AST_EXPR_STRING,      // `string`, with adjacent literals joined
    AST_EXPR_NULLPTR,     // also NULL
    AST_EXPR_THIS,        //
    AST_EXPR_NAME,        // `name`
    AST_EXPR_UNARY,       // `op` lhs
    AST_EXPR_BINARY,      // lhs `op` rhs
    AST_EXPR_ASSIGN,      // lhs `op`= rhs; rhs may be braces
    AST_EXPR_CONDITIONAL, // `condition` ? lhs : rhs
    AST_EXPR_CALL,        // lhs(`items`); an item may be braces
    AST_EXPR_INDEX,       // lhs[rhs]
    AST_EXPR_MEMBER,      // lhs.`name`
    AST_EXPR_ARROW,       // lhs->`name`
    AST_EXPR_CAST,        // (`type`)lhs, or a named cast, as `cast` says
    AST_EXPR_CONSTRUCT,   // `type`(...), `type`{...} or (`type`){...}; lhs is parentheses or braces
    AST_EXPR_SIZEOF,      // of `type`, or if that is NULL of lhs
    AST_EXPR_ALIGNOF,     // likewise
    AST_EXPR_OFFSETOF,    // __builtin_offsetof(`type`, lhs); lhs is a name, under any members and indexes
    AST_EXPR_BRACES,      // {`items`}
    AST_EXPR_PARENTHESES, // (`items`) as an initializer: `dim3 g(4, 4);`. Those that group leave no node.
    AST_EXPR_DESIGNATED,  // .`name` = lhs, as an item of braces
    AST_EXPR_UNSUPPORTED, // all that is left of a body with a lambda or the like; `message`, if device code needs it
    AST_EXPR_ERROR,       // a mistake that has been reported
} AstExprKind;

typedef enum AstCast { AST_CAST_C, AST_CAST_STATIC, AST_CAST_REINTERPRET, AST_CAST_CONST } AstCast;

typedef struct AstInteger {
    uint64_t value;
    bool is_decimal, is_unsigned;
    uint8_t long_count; // 1 for `L`, 2 for `LL`
} AstInteger;

typedef enum AstPrecision { AST_FLOAT, AST_DOUBLE, AST_LONG_DOUBLE } AstPrecision;

typedef struct AstFloating {
    double value; // rounded once, from the digits to its precision
    AstPrecision precision;
} AstFloating;

typedef struct AstString {
    const char *bytes; // with escapes decoded, and a NUL after them
    size_t length;     // without that NUL
} AstString;

struct AstExpr {
    AstExprKind kind;
    Span span;
    uint32_t height; // of the tree from here down, which the parser bounds so that no stage runs out of stack
    AstExpr *lhs, *rhs;
    union {
        AstInteger integer;
        AstFloating floating;
        AstString string;
        AstName *name;
        AstExpr *condition;
        AstExprVec items;
        const char *message; // whole: "a lambda is not supported"
        struct {
            AstOperator op;
            Span op_span;
        };
        struct {
            AstType *type;
            AstCast cast;
        };
    };
};

/* ---- Types ---- */

typedef enum AstSpecifierKind {
    AST_SPEC_VOID, // keywords that make up a type
    AST_SPEC_BOOL,
    AST_SPEC_CHAR,
    AST_SPEC_SHORT,
    AST_SPEC_INT,
    AST_SPEC_LONG,
    AST_SPEC_FLOAT,
    AST_SPEC_DOUBLE,
    AST_SPEC_SIGNED,
    AST_SPEC_UNSIGNED,
    AST_SPEC_AUTO,     // types that stand alone
    AST_SPEC_NAME,     // `name`, with or without `typename`
    AST_SPEC_RECORD,   // `record`
    AST_SPEC_ENUM,     // `enumeration`
    AST_SPEC_DECLTYPE, // of `arguments`[0]
    AST_SPEC_CONST,    // qualifiers
    AST_SPEC_VOLATILE,
    AST_SPEC_RESTRICT,
    AST_SPEC_TYPEDEF, // the rest; the parser drops what means nothing to us, such as `register` and `[[nodiscard]]`
    AST_SPEC_STATIC,
    AST_SPEC_EXTERN,
    AST_SPEC_INLINE,
    AST_SPEC_CONSTEXPR,
    AST_SPEC_EXPLICIT,
    AST_SPEC_FRIEND,
    AST_SPEC_MUTABLE,
    AST_SPEC_GLOBAL,
    AST_SPEC_DEVICE,
    AST_SPEC_HOST,
    AST_SPEC_SHARED,
    AST_SPEC_CONSTANT,
    AST_SPEC_MANAGED,
    AST_SPEC_FORCEINLINE,
    AST_SPEC_NOINLINE,
    AST_SPEC_LAUNCH_BOUNDS, // `arguments`
    AST_SPEC_ALIGN,         // `arguments`[0]: __align__(n), alignas(n), __attribute__((aligned(n)))
} AstSpecifierKind;

/* "unsigned", "__shared__". */
const char *ast_specifier_spelling(AstSpecifierKind kind);

typedef struct AstSpecifier {
    AstSpecifierKind kind;
    Span span;
    union {
        AstName *name;
        struct AstRecord *record;
        struct AstEnum *enumeration;
        AstExprVec arguments;
    };
} AstSpecifier;
typedef VEC(AstSpecifier) AstSpecifierVec;

typedef enum AstRecordKind { AST_STRUCT, AST_CLASS, AST_UNION } AstRecordKind;

typedef struct AstRecord {
    AstRecordKind kind;
    Span span;
    AstName *name;              // NULL if it has no tag
    AstSpecifierVec attributes; // `struct __align__(16) S`
    bool has_body;
    uint8_t pack; // the `#pragma pack` that it is defined under, or 0
    AstDeclVec members;
} AstRecord;

typedef struct AstEnumerator {
    const char *name;
    Span span;
    AstExpr *value; // or NULL
} AstEnumerator;

typedef struct AstEnum {
    Span span;
    AstName *name; // NULL if it has no tag
    bool is_scoped, has_body;
    AstType *underlying; // or NULL
    VEC(AstEnumerator) enumerators;
} AstEnum;

/* A type on its own, as in a cast; with a name in its declarator, a parameter. */
struct AstType {
    Span span;
    AstSpecifierVec specifiers;
    AstDeclarator *declarator; // or NULL
};

typedef struct AstParameter {
    AstType *type;
    AstExpr *default_value; // or NULL
} AstParameter;
typedef VEC(AstParameter) AstParameterVec;

typedef enum AstDeclaratorKind {
    AST_DECLARATOR_NAME,
    AST_DECLARATOR_POINTER,
    AST_DECLARATOR_REFERENCE,
    AST_DECLARATOR_RVALUE_REFERENCE,
    AST_DECLARATOR_ARRAY,
    AST_DECLARATOR_FUNCTION,
} AstDeclaratorKind;

/* Each node derives a type from the one so far, and hands it to `inner`: `int *a[3]` is POINTER(ARRAY(NAME)). */
struct AstDeclarator {
    AstDeclaratorKind kind;
    Span span;
    AstDeclarator *inner;       // NULL in a name, and where an abstract declarator ends
    AstName *name;              // of a name
    AstSpecifierVec qualifiers; // after a `*`, or after a method's parameters
    AstExpr *length;            // of an array, or NULL
    AstParameterVec parameters; // of a function, as written: `(void)` has one
    bool is_variadic;
    AstType *trailing_result; // `-> float`, or NULL
};

/* The name that `declarator` declares, or NULL if it is abstract or NULL itself. */
AstName *ast_declarator_name(const AstDeclarator *declarator);

/* The part of `declarator` that makes its name a function, or NULL if the name is no function. */
AstDeclarator *ast_declarator_function(AstDeclarator *declarator);

/* ---- Declarations ---- */

typedef struct AstInitDeclarator {
    AstDeclarator *declarator;  // NULL in an unnamed bit-field
    AstSpecifierVec attributes; // after the declarator: `float a[4] __align__(16)`
    AstExpr *bit_width;         // or NULL
    AstExpr *initializer;       // or NULL; may be braces or parentheses
    bool has_equals;
} AstInitDeclarator;
typedef VEC(AstInitDeclarator) AstInitDeclaratorVec;

/* `x(a)` in a constructor's `: x(a), y{b}`. */
typedef struct AstMemberInitializer {
    AstName *name;
    AstExpr *initializer; // parentheses or braces
} AstMemberInitializer;
typedef VEC(AstMemberInitializer) AstMemberInitializerVec;

/* `typename T = float`, or `int N = 16`. */
typedef struct AstTemplateParameter {
    Span span;
    const char *name; // or NULL
    AstType *type;    // NULL for `typename` and `class`
    AstTemplateArgument default_argument;
} AstTemplateParameter;
typedef VEC(AstTemplateParameter) AstTemplateParameterVec;

typedef enum AstDeclKind {
    // `specifiers` and any number of `declarators`. A constructor, destructor or conversion has no type specifier.
    AST_DECL_SIMPLE,
    AST_DECL_FUNCTION,        // `specifiers`, one of `declarators`, `member_initializers`, and `body` or `definition`
    AST_DECL_TEMPLATE,        // `template_parameters` and `inner`; with no parameters, an explicit specialisation
    AST_DECL_INSTANTIATION,   // `template` or `extern template` (AST_SPEC_EXTERN in `specifiers`), then `inner`
    AST_DECL_NAMESPACE,       // `name` or NULL, and `members`
    AST_DECL_NAMESPACE_ALIAS, // namespace `name` = `target`
    AST_DECL_EXTERN_C,        // `members`
    AST_DECL_USING_NAMESPACE, // `name`
    AST_DECL_USING_NAME,      // `name`
    AST_DECL_ALIAS,           // using `name` = `type`
    AST_DECL_STATIC_ASSERT,   // `condition`, and `message` or NULL
    AST_DECL_PUBLIC,
    AST_DECL_PROTECTED,
    AST_DECL_PRIVATE,
    // What was not parsed, and the `names` that it declares. In a record it must be nothing that takes up space.
    AST_DECL_HOST_FUNCTION, // one whose name is all that matters; a constructor has its record's name
    AST_DECL_UNSUPPORTED,   // sema reports `message` at `span` if device code uses one of the names
    AST_DECL_ERROR,         // a mistake that has been reported: uses of the names are accepted in silence
} AstDeclKind;

typedef enum AstDefinition { AST_DEFINED_BY_BODY, AST_DEFAULTED, AST_DELETED } AstDefinition;

struct AstDecl {
    AstDeclKind kind;
    Span span;
    // It is here only because its name occurs in device code: the prelude, or in a .cu file what has no CUDA
    // qualifier. What is wrong with it is reported only if device code does use it.
    bool is_on_demand;
    AstSpecifierVec specifiers;
    AstInitDeclaratorVec declarators;
    AstMemberInitializerVec member_initializers;
    AstDefinition definition;
    AstStmt *body;
    AstTemplateParameterVec template_parameters;
    AstDecl *inner;
    AstName *name, *target;
    AstDeclVec members;
    AstType *type;
    AstExpr *condition;
    const char *message;
    VEC(const char *) names;
};

/* ---- Statements ---- */

typedef enum AstStmtKind {
    AST_STMT_EMPTY,
    AST_STMT_BLOCK,       // `statements`; the span ends at the `}`
    AST_STMT_EXPRESSION,  // `value`
    AST_STMT_DECLARATION, // `decl`
    AST_STMT_IF,          // `init`, `value` or `decl`, `body`, `otherwise`, `is_constexpr`
    AST_STMT_SWITCH,      // `init`, `value` or `decl`, `body`
    AST_STMT_WHILE,       // `value` or `decl`, `body`
    AST_STMT_DO,          // `body`, `value`
    AST_STMT_FOR,         // `init`, `value` or `decl` or neither, `step`, `body`
    AST_STMT_RANGE_FOR,   // for (`decl` : `value`) `body`
    AST_STMT_CASE,        // `value`, `body`
    AST_STMT_DEFAULT,     // `body`
    AST_STMT_LABEL,       // `label`, `body`
    AST_STMT_GOTO,        // `label`
    AST_STMT_BREAK,
    AST_STMT_CONTINUE,
    AST_STMT_RETURN, // `value` or NULL; it may be braces
    AST_STMT_UNROLL, // #pragma unroll, with `value` or NULL, before `body`
    AST_STMT_ERROR,  // a mistake that has been reported
} AstStmtKind;

struct AstStmt {
    AstStmtKind kind;
    Span span;
    bool is_constexpr;
    AstExpr *value, *step;
    AstDecl *decl;
    AstStmt *init, *body, *otherwise; // `init` and `otherwise` may be NULL
    const char *label;
    AstStmtVec statements;
};

typedef struct AstUnit {
    AstDeclVec decls;      // the part of the prelude that is reached, then the user's, each in source order
    bool is_whole_program; // a .cu file, whose host code another compiler checks
} AstUnit;

#endif
