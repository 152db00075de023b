/* Spellings of the AST's operators and specifiers, and questions about declarators. */
#include "parser/ast.h"

const char *ast_operator_spelling(AstOperator op) {
    static const char *const spellings[] = {
        [OP_NONE] = "",
        [OP_ADD] = "+",
        [OP_SUBTRACT] = "-",
        [OP_MULTIPLY] = "*",
        [OP_DIVIDE] = "/",
        [OP_REMAINDER] = "%",
        [OP_AND] = "&",
        [OP_OR] = "|",
        [OP_XOR] = "^",
        [OP_SHIFT_LEFT] = "<<",
        [OP_SHIFT_RIGHT] = ">>",
        [OP_EQUAL] = "==",
        [OP_NOT_EQUAL] = "!=",
        [OP_LESS] = "<",
        [OP_LESS_EQUAL] = "<=",
        [OP_GREATER] = ">",
        [OP_GREATER_EQUAL] = ">=",
        [OP_LOGICAL_AND] = "&&",
        [OP_LOGICAL_OR] = "||",
        [OP_COMMA] = ",",
        [OP_PLUS] = "+",
        [OP_NEGATE] = "-",
        [OP_COMPLEMENT] = "~",
        [OP_NOT] = "!",
        [OP_DEREFERENCE] = "*",
        [OP_ADDRESS] = "&",
        [OP_PRE_INCREMENT] = "++",
        [OP_PRE_DECREMENT] = "--",
        [OP_POST_INCREMENT] = "++",
        [OP_POST_DECREMENT] = "--",
    };
    return spellings[op];
}

const char *ast_specifier_spelling(AstSpecifierKind kind) {
    static const char *const spellings[] = {
        [AST_SPEC_VOID] = "void",
        [AST_SPEC_BOOL] = "bool",
        [AST_SPEC_CHAR] = "char",
        [AST_SPEC_SHORT] = "short",
        [AST_SPEC_INT] = "int",
        [AST_SPEC_LONG] = "long",
        [AST_SPEC_FLOAT] = "float",
        [AST_SPEC_DOUBLE] = "double",
        [AST_SPEC_SIGNED] = "signed",
        [AST_SPEC_UNSIGNED] = "unsigned",
        [AST_SPEC_AUTO] = "auto",
        [AST_SPEC_NAME] = "typename",
        [AST_SPEC_RECORD] = "struct",
        [AST_SPEC_ENUM] = "enum",
        [AST_SPEC_DECLTYPE] = "decltype",
        [AST_SPEC_CONST] = "const",
        [AST_SPEC_VOLATILE] = "volatile",
        [AST_SPEC_RESTRICT] = "__restrict__",
        [AST_SPEC_TYPEDEF] = "typedef",
        [AST_SPEC_STATIC] = "static",
        [AST_SPEC_EXTERN] = "extern",
        [AST_SPEC_INLINE] = "inline",
        [AST_SPEC_CONSTEXPR] = "constexpr",
        [AST_SPEC_EXPLICIT] = "explicit",
        [AST_SPEC_FRIEND] = "friend",
        [AST_SPEC_MUTABLE] = "mutable",
        [AST_SPEC_GLOBAL] = "__global__",
        [AST_SPEC_DEVICE] = "__device__",
        [AST_SPEC_HOST] = "__host__",
        [AST_SPEC_SHARED] = "__shared__",
        [AST_SPEC_CONSTANT] = "__constant__",
        [AST_SPEC_MANAGED] = "__managed__",
        [AST_SPEC_FORCEINLINE] = "__forceinline__",
        [AST_SPEC_NOINLINE] = "__noinline__",
        [AST_SPEC_LAUNCH_BOUNDS] = "__launch_bounds__",
        [AST_SPEC_ALIGN] = "__align__",
    };
    return spellings[kind];
}

AstName *ast_declarator_name(const AstDeclarator *declarator) {
    while (declarator && declarator->inner)
        declarator = declarator->inner;
    return declarator ? declarator->name : NULL;
}

AstDeclarator *ast_declarator_function(AstDeclarator *declarator) {
    while (declarator && declarator->inner && declarator->inner->kind != AST_DECLARATOR_NAME)
        declarator = declarator->inner;
    return declarator && declarator->inner && declarator->kind == AST_DECLARATOR_FUNCTION ? declarator : NULL;
}
