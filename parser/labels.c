/* What --emit=ast calls each kind of node. These are switches, so that a new kind without a label does not compile. */
#include "parser/labels.h"

#include "support/text.h"

#include <inttypes.h>

const char *label_of_cast(AstCast kind) {
    switch (kind) {
    case AST_CAST_C: return "cast";
    case AST_CAST_STATIC: return "static_cast";
    case AST_CAST_REINTERPRET: return "reinterpret_cast";
    case AST_CAST_CONST: return "const_cast";
    }
    UNREACHABLE();
}

const char *label_of_record(AstRecordKind kind) {
    switch (kind) {
    case AST_STRUCT: return "struct";
    case AST_CLASS: return "class";
    case AST_UNION: return "union";
    }
    UNREACHABLE();
}

const char *label_of_declarator(AstDeclaratorKind kind) {
    switch (kind) {
    case AST_DECLARATOR_NAME: return "name";
    case AST_DECLARATOR_POINTER: return "pointer";
    case AST_DECLARATOR_REFERENCE: return "reference";
    case AST_DECLARATOR_RVALUE_REFERENCE: return "rvalue reference";
    case AST_DECLARATOR_ARRAY: return "array";
    case AST_DECLARATOR_FUNCTION: return "parameters";
    }
    UNREACHABLE();
}

const char *label_of_statement(AstStmtKind kind) {
    switch (kind) {
    case AST_STMT_EMPTY: return "empty";
    case AST_STMT_BLOCK: return "block";
    case AST_STMT_EXPRESSION: return "expression";
    case AST_STMT_DECLARATION: return "declaration";
    case AST_STMT_IF: return "if";
    case AST_STMT_SWITCH: return "switch";
    case AST_STMT_WHILE: return "while";
    case AST_STMT_DO: return "do";
    case AST_STMT_FOR: return "for";
    case AST_STMT_RANGE_FOR: return "range for";
    case AST_STMT_CASE: return "case";
    case AST_STMT_DEFAULT: return "default";
    case AST_STMT_LABEL: return "label";
    case AST_STMT_GOTO: return "goto";
    case AST_STMT_BREAK: return "break";
    case AST_STMT_CONTINUE: return "continue";
    case AST_STMT_RETURN: return "return";
    case AST_STMT_UNROLL: return "unroll";
    case AST_STMT_ASM: return "asm";
    case AST_STMT_ERROR: return "error";
    }
    UNREACHABLE();
}

const char *label_of_declaration(AstDeclKind kind) {
    switch (kind) {
    case AST_DECL_SIMPLE: return "declaration";
    case AST_DECL_FUNCTION: return "function";
    case AST_DECL_TEMPLATE: return "template";
    case AST_DECL_INSTANTIATION: return "instantiation";
    case AST_DECL_GUIDE: return "deduction guide";
    case AST_DECL_NAMESPACE: return "namespace";
    case AST_DECL_NAMESPACE_ALIAS: return "namespace alias";
    case AST_DECL_EXTERN_C: return "extern \"C\"";
    case AST_DECL_USING_NAMESPACE: return "using namespace";
    case AST_DECL_USING_NAME: return "using";
    case AST_DECL_ALIAS: return "alias";
    case AST_DECL_STATIC_ASSERT: return "static_assert";
    case AST_DECL_PUBLIC: return "public";
    case AST_DECL_PROTECTED: return "protected";
    case AST_DECL_PRIVATE: return "private";
    case AST_DECL_HOST_FUNCTION: return "host function";
    case AST_DECL_UNSUPPORTED: return "unsupported";
    case AST_DECL_ERROR: return "error";
    }
    UNREACHABLE();
}

const char *label_of_definition(AstDefinition kind) {
    switch (kind) {
    case AST_DEFINED_BY_BODY: return "body";
    case AST_DEFAULTED: return "default";
    case AST_DELETED: return "delete";
    case AST_PURE: return "pure";
    }
    UNREACHABLE();
}

const char *label_of_access(AstAccess kind) {
    switch (kind) {
    case AST_ACCESS_DEFAULT: return "base";
    case AST_ACCESS_PUBLIC: return "public base";
    case AST_ACCESS_PROTECTED: return "protected base";
    case AST_ACCESS_PRIVATE: return "private base";
    }
    UNREACHABLE();
}

const char *label_of_capture(AstCaptureKind kind, bool by_reference) {
    switch (kind) {
    case AST_CAPTURE_ALL: return by_reference ? "capture &" : "capture =";
    case AST_CAPTURE_THIS: return by_reference ? "capture this" : "capture *this";
    case AST_CAPTURE_NAME: return by_reference ? "capture by reference" : "capture";
    }
    UNREACHABLE();
}

const char *label_of_suffix(Arena *arena, AstInteger integer) {
    return arena_printf(arena, "%s%.*s", integer.is_unsigned ? "u" : "", integer.long_count, "ll");
}

/* The base counts: 0x80000000 is an unsigned int, and 2147483648 a long. */
const char *label_of_integer(Arena *arena, AstInteger integer) {
    const char *suffix = label_of_suffix(arena, integer);
    if (integer.is_decimal || integer.value == 0)
        return arena_printf(arena, "%" PRIu64 "%s", integer.value, suffix);
    return arena_printf(arena, "0x%" PRIx64 "%s", integer.value, suffix);
}

const char *label_of_precision(AstPrecision precision) {
    switch (precision) {
    case AST_FLOAT: return "f";
    case AST_DOUBLE: return "";
    case AST_LONG_DOUBLE: return "l";
    }
    UNREACHABLE();
}

const char *label_of_string(Arena *arena, AstString string) {
    Text text = {.arena = arena};
    for (size_t i = 0; i < string.length; i++) {
        unsigned char byte = (unsigned char)string.bytes[i];
        if (byte == '\n')
            text_add(&text, "\\n");
        else if (byte == '"' || byte == '\\')
            text_printf(&text, "\\%c", byte);
        else if (byte < ' ' || byte > '~')
            text_printf(&text, "\\%03o", byte);
        else
            text_add_char(&text, (char)byte);
    }
    return text_string(&text);
}
