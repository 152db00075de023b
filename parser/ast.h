/* The abstract syntax tree (AST): what was written, with nothing resolved or checked.
 *
 * The tree is "abstract" because punctuation has done its work and is gone. `(a + b) * c` leaves no parentheses, only
 * a multiplication whose left child is an addition. A name is still just a spelling: sema finds out what it refers to.
 *
 * Each family of nodes is one struct with a `kind`, and the comment on a kind names the fields that it uses. The rest
 * stay zero. Every node has a span, the stretch of source that a message about it underlines.
 *
 * Sema reads the tree and never changes it, which is what lets it check a template again for each set of arguments.
 * All of it lives in the compilation's arena. Identifiers are interned, so two equal ones are the same pointer. */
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

/* A type or a value. The name of a template is written as a type is. */
typedef struct AstTemplateArgument {
    AstType *type;
    AstExpr *value;
    bool is_expansion; // `Ts...`
} AstTemplateArgument;
typedef VEC(AstTemplateArgument) AstTemplateArgumentVec;

typedef struct AstNamePart {
    Span span;
    const char *identifier; // also "operator+", "operator[]", "operator()", "~Point", and "operator" for a conversion
    bool has_arguments;     // `f<>` has, though there are none
    AstTemplateArgumentVec arguments;
    AstType *type; // instead of a name: the `decltype(x)` of `decltype(x)::size`
} AstNamePart;

/* `x`, `::ns::f<int, 4>`, `std::numeric_limits<T>::max`, `Point::operator float`. */
typedef struct AstName {
    Span span;
    bool is_global; // starts with `::`
    VEC(AstNamePart) parts;
    AstType *conversion; // the `float` of `operator float`
    AstType *destroyed;  // the `T` of `p->~T()`
} AstName;

/* ---- Expressions ---- */

/* An operator as it was written. Whether `+` adds integers, floats or a pointer and an offset is for sema to say. */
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
    AST_EXPR_LAUNCH,      // the call lhs, with <<<`items`>>> before its arguments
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
    AST_EXPR_NEW,         // `allocation`
    AST_EXPR_DELETE,      // delete lhs, as `deletion` says
    AST_EXPR_LAMBDA,      // `lambda`
    AST_EXPR_EXPANSION,   // lhs..., as an item of a list
    AST_EXPR_PACK_SIZE,   // sizeof...(`name`)
    AST_EXPR_FOLD,        // (lhs `op` ... `op` rhs), where one of the two may be NULL
    AST_EXPR_CHECKED,     // `checked`. Never parsed: sema makes these, for the items that a pack expands to
    AST_EXPR_UNSUPPORTED, // all that is left of a body with a `throw` or the like; `message`, if device code needs it
    AST_EXPR_ERROR,       // a mistake that has been reported
} AstExprKind;

typedef enum AstCast { AST_CAST_C, AST_CAST_STATIC, AST_CAST_REINTERPRET, AST_CAST_CONST } AstCast;

/* A literal's type depends on its value, its suffix and its base (C11 6.4.4.1p5), so all three are kept for sema. */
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

/* `new (place) float[n]{1, 2}`. */
typedef struct AstNew {
    bool is_global;       // `::new`
    AstExpr *placement;   // parentheses, or NULL
    AstType *type;        // of an array, that of its elements
    AstExpr *length;      // the first size of an array, which need not be a constant; or NULL
    AstExpr *initializer; // parentheses or braces, or NULL
} AstNew;

typedef struct AstDelete {
    bool is_global, is_array; // `::delete`; `delete[]`
} AstDelete;

typedef enum AstCaptureKind {
    AST_CAPTURE_ALL,  // `=` or `&`
    AST_CAPTURE_THIS, // `this`, which is by reference, or `*this`
    AST_CAPTURE_NAME, // `x`, `&x`, `x = value` or `xs...`
} AstCaptureKind;

typedef struct AstCapture {
    AstCaptureKind kind;
    Span span;
    bool by_reference;
    bool is_expansion;
    AstName *name;
    AstExpr *initializer; // or NULL; may be braces or parentheses
    bool has_equals;
} AstCapture;
typedef VEC(AstCapture) AstCaptureVec;

/* A lambda stands for an object of a class that has one method. `call` is that method, as if it had been written out:
 * `[](int x) { ... }` has `auto operator()(int x) const { ... }`. With `auto` parameters it is an AST_DECL_TEMPLATE,
 * whose parameters "auto:1", "auto:2" stand in their places. */
typedef struct AstLambda {
    AstCaptureVec captures;
    bool is_mutable;
    AstDecl *call;
    AstExprVec outer_uses; // each name in it that it does not declare itself, and each `this`
} AstLambda;

/* `lhs` and `rhs` are the operands, on the left-hand and the right-hand side. A lone operand is `lhs`. */
struct AstExpr {
    AstExprKind kind;
    Span span;
    bool is_parenthesized;
    bool has_expansion; // of a call or a list: one of its items, or of the lists among them, ends in `...`
    uint32_t height;    // of the tree from here down, which the parser bounds so that no stage runs out of stack
    AstExpr *lhs, *rhs;
    union {
        AstInteger integer;
        AstFloating floating;
        AstString string;
        AstName *name;
        AstExpr *condition;
        AstExprVec items;
        AstNew *allocation;
        AstDelete deletion;
        AstLambda *lambda;
        struct Expr *checked;
        const char *message; // whole: "exception handling is not supported"
        struct {
            AstOperator op;
            Span op_span;
            bool op_assigns; // of a fold over `+=` or the like
        };
        struct {
            AstType *type;
            AstCast cast;
        };
    };
};

/* ---- Types ----
 *
 * C writes a type in two halves. The specifiers are the words at the start, in any order, and are shared by all that
 * a declaration declares. A declarator wraps one name in the operators that a use of it would apply:
 *
 *     static const float  *rows[4],  scale;
 *     ^ specifiers        ^ one declarator, and another
 *
 * The tree keeps both halves as they were written. sema/decl/ puts them together into a type. */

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
    AST_SPEC_AUTO, // types that stand alone
    AST_SPEC_DECLTYPE_AUTO,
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
    AST_SPEC_VIRTUAL,
    AST_SPEC_OVERRIDE, // this and `final` are among a declarator's `attributes`
    AST_SPEC_FINAL,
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

/* "Record" is the compiler writer's one word for a struct, a class and a union. */
typedef enum AstRecordKind { AST_STRUCT, AST_CLASS, AST_UNION } AstRecordKind;

typedef enum AstAccess { AST_ACCESS_DEFAULT, AST_ACCESS_PUBLIC, AST_ACCESS_PROTECTED, AST_ACCESS_PRIVATE } AstAccess;

/* The `public Shape` of `struct Circle : public Shape`. */
typedef struct AstBase {
    AstType *type;
    AstAccess access;
    bool is_virtual;
    bool is_expansion; // `Bases...`
} AstBase;
typedef VEC(AstBase) AstBaseVec;

typedef struct AstRecord {
    AstRecordKind kind;
    Span span;
    AstName *name;              // NULL if it has no tag
    AstSpecifierVec attributes; // `struct __align__(16) S`
    AstBaseVec bases;
    bool has_body, is_final;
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
    bool is_pack;           // `Ts... values`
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

/* The `&` or `&&` after a method's parameters. */
typedef enum AstRefQualifier { AST_REF_NONE, AST_REF_LVALUE, AST_REF_RVALUE } AstRefQualifier;

typedef VEC(AstName *) AstNameVec;

/* A declarator is a chain that runs from the operator applied last in to the name. `int *a[3]` says that `*(a[3])` is
 * an int, so it is POINTER(ARRAY(NAME)). Each node derives a type from the one so far, and hands it to `inner`.
 * An abstract declarator is one with no name, as in the cast `(int *)`. */
struct AstDeclarator {
    AstDeclaratorKind kind;
    Span span;
    AstDeclarator *inner;       // NULL in a name, and where an abstract declarator ends
    AstName *name;              // of a name
    bool is_pack;               // a `...` stands before the name
    AstNameVec bindings;        // of `auto [a, b]`, which declares them and a variable whose `name` is "[a, b]"
    AstSpecifierVec qualifiers; // after a `*`, or after a method's parameters
    AstExpr *length;            // of an array, or NULL
    AstParameterVec parameters; // of a function, as written: `(void)` has one
    bool is_variadic;
    AstRefQualifier ref_qualifier;
    AstType *trailing_result; // `-> float`, or NULL
};

/* The name that `declarator` declares, or NULL if it is abstract or NULL itself. */
AstName *ast_declarator_name(const AstDeclarator *declarator);

/* The part of `declarator` that makes its name a function, or NULL if the name is no function. */
AstDeclarator *ast_declarator_function(AstDeclarator *declarator);

/* ---- Declarations ---- */

/* One name that a declaration declares, with what follows it: the `*p = &x` of `int x, *p = &x;`. */
typedef struct AstInitDeclarator {
    AstDeclarator *declarator;  // NULL in an unnamed bit-field
    AstSpecifierVec attributes; // after the declarator: `float a[4] __align__(16)`
    AstExpr *bit_width;         // or NULL
    AstExpr *initializer;       // or NULL; may be braces or parentheses
    bool has_equals;            // `T x = {1}`, unlike `T x{1}`
} AstInitDeclarator;
typedef VEC(AstInitDeclarator) AstInitDeclaratorVec;

/* `x(a)` in a constructor's `: x(a), y{b}`. The name may be that of a base, such as `Base<T>`. */
typedef struct AstMemberInitializer {
    AstName *name;
    AstExpr *initializer; // parentheses or braces
    bool is_expansion;    // `Bases(values)...`
} AstMemberInitializer;
typedef VEC(AstMemberInitializer) AstMemberInitializerVec;

typedef enum AstTemplateParameterKind {
    AST_PARAMETER_TYPE,     // `typename T = float`
    AST_PARAMETER_VALUE,    // `int N = 16`, of `type`
    AST_PARAMETER_TEMPLATE, // `template <class> class Box`, with `parameters` of its own
} AstTemplateParameterKind;

typedef struct AstTemplateParameter AstTemplateParameter;
typedef VEC(AstTemplateParameter) AstTemplateParameterVec;

struct AstTemplateParameter {
    AstTemplateParameterKind kind;
    Span span;
    const char *name; // or NULL
    bool is_pack;
    AstType *type;
    AstTemplateParameterVec parameters;
    AstTemplateArgument default_argument;
};

typedef enum AstDeclKind {
    // `specifiers` and any number of `declarators`. A constructor, destructor or conversion has no type specifier.
    AST_DECL_SIMPLE,
    AST_DECL_FUNCTION,        // `specifiers`, one of `declarators`, `member_initializers`, and `body` or `definition`
    AST_DECL_TEMPLATE,        // `template_parameters` and `inner`; with no parameters, an explicit specialisation
    AST_DECL_INSTANTIATION,   // `template` or `extern template` (AST_SPEC_EXTERN in `specifiers`), then `inner`
    AST_DECL_GUIDE,           // `Box(T) -> Box<T>;`, a deduction guide: one of `declarators`, with a trailing result
    AST_DECL_NAMESPACE,       // `name` or NULL, `is_inline`, and `members`
    AST_DECL_NAMESPACE_ALIAS, // namespace `name` = `target`
    AST_DECL_EXTERN_C,        // `members`
    AST_DECL_USING_NAMESPACE, // `name`
    AST_DECL_USING_NAME,      // `name`, and `is_expansion`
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

/* `= 0` defines nothing, so a pure virtual function is an AST_DECL_SIMPLE. */
typedef enum AstDefinition { AST_DEFINED_BY_BODY, AST_DEFAULTED, AST_DELETED, AST_PURE } AstDefinition;

/* The same node serves at file scope, in a class and in a function, as the syntax is the same in all three. */
struct AstDecl {
    AstDeclKind kind;
    Span span;
    // It is here only because its name occurs in device code: the prelude, or in a .cu file what has no CUDA
    // qualifier. What is wrong with it is reported only if device code does use it.
    bool is_on_demand;
    bool is_inline, is_expansion;
    bool is_copy; // a constructor of the host's that copies or moves
    // Of what was not parsed. It specialises or guides its template, maybe for arguments that device code uses. Or it
    // is a typedef or a device function with a computed type or an unknown typedef, which may be one of device code's.
    bool is_specialization, is_computed;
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
    VEC(const char *) names; // also of a class's typedef or static variable that is on demand
};

/* The first of the declaration's specifiers that is of `kind`, or NULL. */
const AstSpecifier *ast_find_specifier(const AstDecl *decl, AstSpecifierKind kind);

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
    AST_STMT_ASM,    // the string `value`, and `assembly`
    AST_STMT_ERROR,  // a mistake that has been reported
} AstStmtKind;

/* `"=r"(x)`. */
typedef struct AstAsmOperand {
    AstExpr *constraint; // a string
    AstExpr *value;
} AstAsmOperand;
typedef VEC(AstAsmOperand) AstAsmOperandVec;

/* `asm volatile("text" : outputs : inputs : clobbers)`. */
typedef struct AstAsm {
    bool is_volatile;
    unsigned colon_count;
    AstAsmOperandVec outputs, inputs;
    AstExprVec clobbers; // strings
} AstAsm;

/* A condition is an expression, `value`, or it declares a variable, `decl`, as in `if (int n = count())`. */
struct AstStmt {
    AstStmtKind kind;
    Span span;
    bool is_constexpr;
    AstExpr *value, *step;
    AstDecl *decl;
    AstStmt *init, *body, *otherwise; // `init` and `otherwise` may be NULL
    const char *label;
    AstStmtVec statements;
    AstAsm *assembly;
};

/* A translation unit: one source file, with all that it includes. */
typedef struct AstUnit {
    AstDeclVec decls;      // the part of the prelude that is reached, then the user's, each in source order
    bool is_whole_program; // a .cu file, whose host code another compiler checks
} AstUnit;

#endif
