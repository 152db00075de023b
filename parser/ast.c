/* Spellings of the AST's operators and specifiers, and questions about declarators and declarations. */
#include "parser/ast.h"

const char *ast_operator_spelling(AstOperator op) {
    switch (op) {
    case OP_NONE: return "";
    case OP_ADD: return "+";
    case OP_SUBTRACT: return "-";
    case OP_MULTIPLY: return "*";
    case OP_DIVIDE: return "/";
    case OP_REMAINDER: return "%";
    case OP_AND: return "&";
    case OP_OR: return "|";
    case OP_XOR: return "^";
    case OP_SHIFT_LEFT: return "<<";
    case OP_SHIFT_RIGHT: return ">>";
    case OP_EQUAL: return "==";
    case OP_NOT_EQUAL: return "!=";
    case OP_LESS: return "<";
    case OP_LESS_EQUAL: return "<=";
    case OP_GREATER: return ">";
    case OP_GREATER_EQUAL: return ">=";
    case OP_LOGICAL_AND: return "&&";
    case OP_LOGICAL_OR: return "||";
    case OP_COMMA: return ",";
    case OP_PLUS: return "+";
    case OP_NEGATE: return "-";
    case OP_COMPLEMENT: return "~";
    case OP_NOT: return "!";
    case OP_DEREFERENCE: return "*";
    case OP_ADDRESS: return "&";
    case OP_PRE_INCREMENT: return "++";
    case OP_PRE_DECREMENT: return "--";
    case OP_POST_INCREMENT: return "++";
    case OP_POST_DECREMENT: return "--";
    }
    UNREACHABLE();
}

const char *ast_specifier_spelling(AstSpecifierKind kind) {
    switch (kind) {
    case AST_SPEC_VOID: return "void";
    case AST_SPEC_BOOL: return "bool";
    case AST_SPEC_CHAR: return "char";
    case AST_SPEC_SHORT: return "short";
    case AST_SPEC_INT: return "int";
    case AST_SPEC_LONG: return "long";
    case AST_SPEC_FLOAT: return "float";
    case AST_SPEC_DOUBLE: return "double";
    case AST_SPEC_SIGNED: return "signed";
    case AST_SPEC_UNSIGNED: return "unsigned";
    case AST_SPEC_AUTO: return "auto";
    case AST_SPEC_DECLTYPE_AUTO: return "decltype(auto)";
    case AST_SPEC_NAME: return "typename";
    case AST_SPEC_RECORD: return "struct";
    case AST_SPEC_ENUM: return "enum";
    case AST_SPEC_DECLTYPE: return "decltype";
    case AST_SPEC_CONST: return "const";
    case AST_SPEC_VOLATILE: return "volatile";
    case AST_SPEC_RESTRICT: return "__restrict__";
    case AST_SPEC_TYPEDEF: return "typedef";
    case AST_SPEC_STATIC: return "static";
    case AST_SPEC_EXTERN: return "extern";
    case AST_SPEC_INLINE: return "inline";
    case AST_SPEC_CONSTEXPR: return "constexpr";
    case AST_SPEC_EXPLICIT: return "explicit";
    case AST_SPEC_FRIEND: return "friend";
    case AST_SPEC_MUTABLE: return "mutable";
    case AST_SPEC_VIRTUAL: return "virtual";
    case AST_SPEC_OVERRIDE: return "override";
    case AST_SPEC_FINAL: return "final";
    case AST_SPEC_GLOBAL: return "__global__";
    case AST_SPEC_DEVICE: return "__device__";
    case AST_SPEC_HOST: return "__host__";
    case AST_SPEC_SHARED: return "__shared__";
    case AST_SPEC_CONSTANT: return "__constant__";
    case AST_SPEC_MANAGED: return "__managed__";
    case AST_SPEC_FORCEINLINE: return "__forceinline__";
    case AST_SPEC_NOINLINE: return "__noinline__";
    case AST_SPEC_LAUNCH_BOUNDS: return "__launch_bounds__";
    case AST_SPEC_ALIGN: return "__align__";
    }
    UNREACHABLE();
}

AstName *ast_declarator_name(const AstDeclarator *declarator) {
    if (!declarator)
        return NULL;
    while (declarator->inner)
        declarator = declarator->inner;
    return declarator->name;
}

/* Only the part next to the name decides: `int *f(int)` declares a function, and `int (*f)(int)` a pointer. */
AstDeclarator *ast_declarator_function(AstDeclarator *declarator) {
    for (AstDeclarator *part = declarator; part && part->inner; part = part->inner) {
        bool is_next_to_name = part->inner->kind == AST_DECLARATOR_NAME;
        if (is_next_to_name && part->kind == AST_DECLARATOR_FUNCTION)
            return part;
    }
    return NULL;
}

const AstSpecifier *ast_find_specifier(const AstDecl *decl, AstSpecifierKind kind) {
    for (size_t i = 0; i < decl->specifiers.count; i++)
        if (decl->specifiers.items[i].kind == kind)
            return &decl->specifiers.items[i];
    return NULL;
}
