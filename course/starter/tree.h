/* The syntax tree, which every stage shares. The parser builds it, check.c adds types and conversions to it, and
 * lower.c turns it into LLVM IR. Nothing is ever freed: a compiler does not run for long. */
#ifndef TREE_H
#define TREE_H

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum TypeKind { TYPE_VOID, TYPE_BOOL, TYPE_INTEGER, TYPE_FLOATING, TYPE_POINTER } TypeKind;

typedef struct Type {
    TypeKind kind;
    unsigned bits;
    bool is_signed, is_const;
    const struct Type *target; // what a pointer points to
} Type;

#define TYPE(kind_, bits_, is_signed_) ((Type){.kind = TYPE_##kind_, .bits = (bits_), .is_signed = (is_signed_)})

// clang-format off
typedef enum Operator {
    OP_ADD, OP_SUBTRACT, OP_MULTIPLY, OP_DIVIDE, OP_REMAINDER,
    OP_LESS, OP_LESS_EQUAL, OP_GREATER, OP_GREATER_EQUAL, OP_EQUAL, OP_NOT_EQUAL, // the comparisons come last
} Operator;
// clang-format on

/* Each comment names the fields of a Node that the kind uses. */
typedef enum NodeKind {
    NODE_INTEGER,  // integer; also true and false
    NODE_FLOATING, // floating
    NODE_NAME,     // name, and once checked its declaration
    NODE_SPECIAL,  // name.member, such as threadIdx.x
    NODE_INDEX,    // left[right]
    NODE_NEGATE,   // -left
    NODE_BINARY,   // left op right
    NODE_CONVERT,  // (type) left: a cast, or a conversion that check.c has added
    NODE_ASSIGN,   // left = right;
    NODE_VARIABLE, // type name = left; where left may be NULL. Also a parameter
    NODE_BLOCK,    // { body }
    NODE_IF,       // if (left) body else otherwise; which may be NULL
    NODE_RETURN,
    NODE_KERNEL, // type name(left) body
} NodeKind;

typedef struct Node Node;
struct Node {
    NodeKind kind;
    int line;
    Type type; // of most expressions, unknown until they are checked
    Operator op;
    Node *left, *right, *body, *otherwise;
    Node *next; // in a list: of statements, parameters or kernels
    const char *name, *member;
    uint64_t integer;
    double floating;
    Node *declaration, *below; // see check.c
    LLVMValueRef address;      // of a variable, once it is lowered
};

/* tree.c */
Node *new_node(Node fields);
Type pointer_to(Type target);
Node *append(Node *list, Node *more);
const char *special_register(const char *name); // "tid" for "threadIdx"; NULL for a name that is none of the four

/* The stages, in their order. */
Node *parse(const char *path);
void check(Node *list);
void lower(Node *kernels, LLVMModuleRef into);

/* main.c: prints "FILE:LINE: error: ..." and exits with 1. So no stage need ever go on after a mistake. */
_Noreturn void fail(int line, const char *format, ...) __attribute__((format(printf, 2, 3)));
_Noreturn void give_up(const char *message); // for a failure that is not the program's fault

#endif
