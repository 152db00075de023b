/* The typed tree: what sema makes of a program, and all that codegen needs to know of it.
 *
 * The AST says what was written, and this tree what is to be done. Every decision has been taken: a name has become
 * the Variable or the Function that it means, each conversion is a node, and each operator names its exact operation.
 * C++ has been boiled down to C: overloads are chosen and templates instantiated, a reference is a pointer, and a
 * method is a function whose first parameter is `this`.
 *
 * An expression is either a place (an lvalue) or a value. A place says where something is, and evaluating it gives an
 * address but touches no memory. Only a load reads from it, and only an assignment writes to it. With floats,
 *
 *     c[i] = a[i] + 1    is    ASSIGN(INDEX(LOAD(c), SIGN_EXTEND(LOAD(i))),
 *                                     FLOAT_ADD(LOAD(INDEX(LOAD(a), SIGN_EXTEND(LOAD(i)))), SINT_TO_FLOAT(1)))
 *
 * `minicuc --emit=typed` prints the tree of any program.
 *
 * Operands are values unless said otherwise, and are evaluated from left to right unless said otherwise. A value of
 * record or array type fits no register, so it is built in whatever memory its user provides. */
#ifndef MINICU_SEMA_PROGRAM_H
#define MINICU_SEMA_PROGRAM_H

#include "sema/type.h"

typedef struct Builtin Builtin;
typedef struct Expr Expr;
typedef struct Function Function;
typedef struct Stmt Stmt;
typedef struct Variable Variable;
typedef VEC(Expr *) ExprVec;
typedef VEC(Function *) FunctionVec;
typedef VEC(Stmt *) StmtVec;
typedef VEC(Variable *) VariableVec;

/* ---- Variables ---- */

/* A GPU has several memories, and a variable's declaration says which it lives in. */
typedef enum Space {
    SPACE_LOCAL,    // a function's parameter or automatic variable
    SPACE_SHARED,   // one for each block of threads
    SPACE_GLOBAL,   // one for the whole device: `__device__`, a static local, or a string literal
    SPACE_MANAGED,  // global, and the host can use it too
    SPACE_CONSTANT, // only the host can change it
    SPACE_HOST,     // never leaves sema
} Space;

/* How a function or a variable is shared with other files. Without -rdc, none is. */
typedef enum Linkage {
    LINKAGE_INTERNAL, // this file's own
    LINKAGE_EXTERNAL, // defined here, and nowhere else
    LINKAGE_MERGED,   // inline, or from a template: each file may define it, and the link keeps one
    LINKAGE_IMPORTED, // defined in another file, so it has no body or data here
} Linkage;

/* The (generic) address of a variable or a function, plus `addend`, in the 8 bytes at `offset` of an initializer. */
typedef struct Relocation {
    uint64_t offset;
    Variable *variable;
    Function *function;
    int64_t addend;
} Relocation;

/* What a variable outside functions starts as. No code runs before a kernel, so sema computes the bytes. */
typedef struct StaticData {
    uint8_t *bytes; // as many as the variable has, little-endian
    VEC(Relocation) relocations;
} StaticData;

struct Variable {
    const char *name;        // "tile"; NULL for an unnamed parameter or a string literal
    const char *source_name; // "ns::table"
    const char *link_name;   // unless it is local: a valid PTX name that nothing else in the program has
    const Type *type;
    Span span;
    Space space;
    Linkage linkage;
    uint64_t alignment;
    uint32_t index;         // in its function's `locals`, or else in the program's `variables`
    Function *function;     // the one that declares it, or NULL
    bool is_dynamic;        // `extern __shared__ float a[];`
    bool is_exported;       // the host can reach it by name, and change it; otherwise it is internal to the module
    bool is_read_only;      // nothing can change it, not even the host: a string literal or a static const local
    const StaticData *data; // NULL if it has no initializer: zeros, or for a shared variable nothing at all
    // The rest is for sema alone.
    bool is_constexpr, is_defined, is_being_reached, is_reached;
    bool is_alias; // it stands for what a lambda captures by reference, which may be part of a larger object
    const Type *declared_type;  // what `decltype` says of a capture, and of a name in `auto [a, b]`; otherwise NULL
    const StaticData *constant; // its value, where constant expressions may use that
};

/* ---- Expressions ---- */

/* Beside each kind are the members of Expr that it uses. */
typedef enum ExprKind {
    // Places
    EXPR_VARIABLE,    // `variable`
    EXPR_DEREFERENCE, // *lhs
    EXPR_INDEX,       // lhs[rhs], of a pointer and a long; see `subscript`
    EXPR_FIELD,       // `field` of the place lhs; only loads, assignments and updates take a bit-field
    EXPR_TEMPORARY,   // fresh memory, good until the function returns, that is initialised with lhs
    // Values
    EXPR_INTEGER,     // `integer`, extended to 64 bits by its type's sign; also a bool, an enum or a null pointer
    EXPR_FLOATING,    // `floating`, already rounded to its type
    EXPR_SPECIAL,     // `special`: threadIdx.x and its kin
    EXPR_FUNCTION,    // the address of `function`
    EXPR_LOAD,        // what is in the place lhs, which may be volatile, and may be a record
    EXPR_ADDRESS,     // of the place lhs; also the decay of an array
    EXPR_CONVERT,     // lhs, by `conversion`, to this node's type
    EXPR_UNARY,       // `unary` lhs
    EXPR_BINARY,      // lhs `binary` rhs
    EXPR_LOGICAL_AND, // of two bools; rhs is evaluated only if needed
    EXPR_LOGICAL_OR,
    EXPR_AGGREGATE, // a record or an array, built from `aggregate`
    EXPR_CALL,      // `function`, or if that is NULL the function pointer lhs, with `arguments`
    EXPR_CONSTRUCT, // a record, built by calling `function` with its address and then `arguments`
    EXPR_BUILTIN,   // `builtin` with `arguments`
    EXPR_PRINTF,    // `arguments`: the format, then scalars that have had the default promotions
    EXPR_ASM,       // void: `assembly` with `arguments`, of which the outputs are places
    EXPR_OLD,       // within an update's `result`: what the place held, of the place's type
    EXPR_OPERAND,   // within an update's `result`: the value of rhs
    // Either, as `is_place` says
    EXPR_ASSIGN,      // evaluates all of rhs, then the place lhs, and stores; yields the place, or the value stored
    EXPR_UPDATE,      // `+=`, `++` and their kin; see `update`
    EXPR_CONDITIONAL, // the bool `condition` ? lhs : rhs, which are both places or both values, or both void
    EXPR_COMMA,       // evaluates lhs, a place or a value, for its effects alone, and yields rhs
    EXPR_POISON,      // never leaves sema
    // For the objects of C++
    EXPR_INITIALIZE, // evaluates the place lhs, builds the value rhs right there, and yields the place
    EXPR_LET,        // evaluates the scalar lhs once, calls it `binding`, and yields rhs, a place or a value
    EXPR_BOUND,      // the value of `binding`
    EXPR_REPEAT,     // void: evaluates rhs as many times as the long lhs says, with `binding` counting from 0
    EXPR_CLEANUP,    // yields lhs, a place or a value, but evaluates rhs for its effects after it: the destructors
} ExprKind;

/* Each is one instruction, or none. */
typedef enum Conversion {
    CONVERT_NOTHING, // same bits: int to unsigned, pointer to pointer, double to long double
    CONVERT_TO_VOID, // lhs, a place or a value, is evaluated for its effects alone
    CONVERT_TRUNCATE,
    CONVERT_SIGN_EXTEND,
    CONVERT_ZERO_EXTEND, // also a bool to any integer, even to char
    CONVERT_INT_TO_BOOL,
    CONVERT_FLOAT_TO_BOOL,
    CONVERT_POINTER_TO_BOOL,
    CONVERT_SINT_TO_FLOAT,
    CONVERT_UINT_TO_FLOAT, // also from a bool
    CONVERT_FLOAT_TO_SINT,
    CONVERT_FLOAT_TO_UINT,
    CONVERT_FLOAT_EXTEND,
    CONVERT_FLOAT_TRUNCATE,
    CONVERT_POINTER_TO_INT, // to a 64-bit integer
    CONVERT_INT_TO_POINTER, // from a 64-bit integer
} Conversion;

typedef enum Unary {
    UNARY_NEGATE, // of an integer; signed overflow is undefined
    UNARY_FLOAT_NEGATE,
    UNARY_COMPLEMENT,
    UNARY_NOT, // of a bool
} Unary;

/* As in a processor, it is the operation and not the operand that knows of signs.
 * Both operands have one type, of at least an int's width, unless said otherwise. */
typedef enum Binary {
    BINARY_SINT_ADD, // signed overflow is undefined
    BINARY_SINT_SUBTRACT,
    BINARY_SINT_MULTIPLY,
    BINARY_SINT_DIVIDE,
    BINARY_SINT_REMAINDER,
    BINARY_UINT_ADD, // wraps
    BINARY_UINT_SUBTRACT,
    BINARY_UINT_MULTIPLY,
    BINARY_UINT_DIVIDE,
    BINARY_UINT_REMAINDER,
    BINARY_FLOAT_ADD,
    BINARY_FLOAT_SUBTRACT,
    BINARY_FLOAT_MULTIPLY,
    BINARY_FLOAT_DIVIDE,
    BINARY_AND,
    BINARY_OR,
    BINARY_XOR,
    BINARY_SHIFT_LEFT, // a shift's count is an unsigned int, as in PTX
    BINARY_SINT_SHIFT_RIGHT,
    BINARY_UINT_SHIFT_RIGHT,
    BINARY_POINTER_ADD,        // a pointer and a long, which counts elements
    BINARY_POINTER_DIFFERENCE, // in elements, as a long
    // Comparisons give a bool. Pointers compare as unsigned integers. Only != is true of a NaN.
    BINARY_INT_EQUAL,
    BINARY_INT_NOT_EQUAL,
    BINARY_SINT_LESS,
    BINARY_SINT_LESS_EQUAL,
    BINARY_SINT_GREATER,
    BINARY_SINT_GREATER_EQUAL,
    BINARY_UINT_LESS,
    BINARY_UINT_LESS_EQUAL,
    BINARY_UINT_GREATER,
    BINARY_UINT_GREATER_EQUAL,
    BINARY_FLOAT_EQUAL,
    BINARY_FLOAT_NOT_EQUAL,
    BINARY_FLOAT_LESS,
    BINARY_FLOAT_LESS_EQUAL,
    BINARY_FLOAT_GREATER,
    BINARY_FLOAT_GREATER_EQUAL,
} Binary;

typedef enum SpecialKind { SPECIAL_THREAD_IDX, SPECIAL_BLOCK_IDX, SPECIAL_BLOCK_DIM, SPECIAL_GRID_DIM } SpecialKind;

/* An unsigned int. */
typedef struct Special {
    SpecialKind kind;
    uint32_t axis; // 0 for x, 1 for y, 2 for z
} Special;

/* What -G checks. `&a[i]` is a BINARY_POINTER_ADD, and is never checked. */
typedef struct Subscript {
    uint64_t bound; // the length of the array that lhs decayed from, or 0 if none is known
    Span array;     // its source text
} Subscript;

/* Evaluates rhs, then the place lhs, loads it, and stores `result` there. `c += 1.5f` on a char c has the result
 * FLOAT_TO_SINT(FLOAT_ADD(SINT_TO_FLOAT(OLD), OPERAND)). It yields the place, the value stored, or the old value. */
typedef struct Update {
    Expr *result;
    bool yields_old;
} Update;

/* A name for a scalar that an expression needs more than once. Unlike a variable, it belongs to no function. */
typedef struct Binding {
    const Type *type;
} Binding;

/* A part of an aggregate: `value` goes at `offset`, `count` times in a row, and is evaluated anew for each. */
typedef struct Part {
    uint64_t offset, count;
    const Field *bit_field; // NULL unless the part is one; `offset` is then the byte that holds its lowest bit
    Expr *value;
    const Binding *index; // or NULL: which of the `count` is being evaluated, as a long
} Part;

typedef struct Aggregate {
    bool is_zeroed;    // all bytes are set to zero first; if not, those that no part covers are left alone
    bool follows_name; // for sema alone: these braces are the initializer of a variable or a member
    VEC(Part) parts;
} Aggregate;

/* The constraints "r", "=r" and "+r". */
typedef enum AssemblyRole { ASSEMBLY_INPUT, ASSEMBLY_OUTPUT, ASSEMBLY_UPDATE } AssemblyRole;

typedef struct AssemblyOperand {
    AssemblyRole role;
    char register_class; // the constraint's letter
} AssemblyOperand;

/* An `asm` statement. */
typedef struct Assembly {
    const char *text;              // as LLVM takes it: `${0}` is the first argument, and `$$` a dollar sign
    VEC(AssemblyOperand) operands; // one for each argument; the inputs come last
    bool has_effects;              // beyond its outputs, so it must stay where it is
} Assembly;

/* One struct serves every kind, so that a pass can walk the tree with no casts. */
struct Expr {
    ExprKind kind;
    bool is_place; // it yields an address, and `type` is that of what lies there
    // These are for sema alone.
    bool is_independent;  // nothing in it depends on a template's parameter
    bool is_name;         // it was written as a name or a member, with no parentheses, which matters to `decltype`
    bool is_expiring;     // a place that C++ counts as an rvalue: an xvalue
    bool is_literal;      // an integer as it was written; only such a 0 is a null pointer
    bool is_designator;   // a function's address that stands for the function itself, as its name does
    bool binds_reference; // an address that a reference is to hold, which keeps a temporary alive
    const Type *type;
    Span span;
    Expr *lhs, *rhs;
    union {
        uint64_t integer;
        double floating;
        Variable *variable;
        const Field *field;
        Special special;
        Subscript subscript;
        Conversion conversion;
        Unary unary;
        Binary binary;
        Update update;
        Aggregate aggregate;
        Expr *condition;
        const Binding *binding;
        struct {
            Function *function;
            union {
                const Builtin *builtin;
                const Assembly *assembly;
            };
            // Each is of its parameter's type, and one for a reference is a pointer. A record may be a place, which
            // then is the parameter: that is how the caller can destroy it afterwards.
            ExprVec arguments;
            bool is_right_to_left; // the arguments are evaluated as the operands of `=` are
        };
    };
};

/* ---- Statements ---- */

/* Where a `goto` or a `switch` jumps to. */
typedef struct Label {
    const char *name; // NULL for a `case` or a `default`
    uint32_t index;   // below its function's `label_count`
} Label;

typedef struct Case {
    uint64_t value; // as in EXPR_INTEGER
    Label *label;
    Span span;
} Case;

typedef enum StmtKind {
    STMT_BLOCK,      // `statements`
    STMT_EXPRESSION, // `value`, a place or a value, is evaluated for its effects alone
    STMT_DECLARE,    // the local `variable` is initialised with `value`, or left as it is if that is NULL
    STMT_IF,         // the bool `value`, `body`, and `otherwise` or NULL
    STMT_LOOP,       // while the bool `value` (NULL is true): `body`, then `step` if there is one
    STMT_SWITCH,     // on the integer `value`, into `body`, by `cases` and `label`, the default or NULL
    STMT_LABEL,      // `label` stands here
    STMT_GOTO,       // to `label`
    STMT_BREAK,      // out of the innermost loop or switch
    STMT_CONTINUE,   // to the innermost loop's step
    STMT_RETURN,     // with `value`, which may be NULL or void
} StmtKind;

typedef enum Unrolling { UNROLL_AS_FITS, UNROLL_FULLY, UNROLL_BY_COUNT } Unrolling;

struct Stmt {
    StmtKind kind;
    Span span;
    Expr *value;
    Stmt *body, *otherwise;
    Label *label;
    union {
        StmtVec statements;
        Variable *variable;
        VEC(Case) cases;
        struct {                // for sema alone, in a `return` of a local's name:
            Variable *returned; // that local,
            const Expr *elided; // and its copy, if `named_result` has made that needless
        };
        struct {
            Expr *step;
            bool tests_last; // `do ... while`
            Unrolling unrolling;
            uint32_t unroll_count; // 1 forbids unrolling
        };
    };
};

/* ---- Functions ---- */

typedef enum Inlining { INLINE_AS_FITS, INLINE_ALWAYS, INLINE_NEVER } Inlining;

/* `__launch_bounds__`; 0 where nothing was said. */
typedef struct LaunchBounds {
    uint32_t max_threads, min_blocks;
} LaunchBounds;

struct Function {
    const char *name;        // "matmul"
    const char *source_name; // "ns::matmul<float, 16>"
    const char *link_name;   // a valid PTX name that nothing else in the program has
    Span span;               // of its name, in its definition
    const Type *type;        // `base` is the result; `parameters` leaves `this` out
    bool is_kernel;
    bool is_prelude;
    bool is_library; // the prelude's, or a library header's but for kernels: always inlined, with no lines of its own
    Linkage linkage;
    Inlining inlining;
    LaunchBounds launch_bounds;
    VariableVec parameters; // `this` first, in a method
    VariableVec locals;     // the parameters, then every other SPACE_LOCAL variable
    Stmt *body;             // its end may be reached even if the result is not void
    Variable *named_result; // or NULL: the local that lives where the caller wants the result; no `return` has a value
    uint32_t label_count;
    uint32_t index;                // in the program's `functions`
    struct FunctionSource *source; // for sema alone
};

/* `template __global__ void k<16>(float *);` and the function that it names. */
typedef struct Instantiation {
    Span span;
    Function *function;
} Instantiation;

typedef struct Program {
    FunctionVec functions; // the kernels in source order, then all that they reach; each has a body, or is imported
    VariableVec variables; // the exported ones, and every other non-local one that is reached
    VEC(Instantiation) instantiations;
    FunctionVec definitions; // for sema alone, under -rdc: all that the file defines, which other files may call
    const Scope *file_scope; // only for --emit=symbols
} Program;

/* ---- Walking the tree ---- */

/* Called for each node, parents first; returns whether to visit the node's children. Either may be NULL. */
typedef struct Visitor Visitor;
struct Visitor {
    bool (*statement)(Visitor *visitor, const Stmt *stmt);
    bool (*expression)(Visitor *visitor, const Expr *expr);
};

/* To carry state, make the Visitor the first member of a struct. A NULL node is skipped. */
void program_visit_stmt(Visitor *visitor, const Stmt *stmt);
void program_visit_expr(Visitor *visitor, const Expr *expr);

/* The node's children, without the node itself. */
void program_visit_parts(Visitor *visitor, const Stmt *stmt);
void program_visit_operands(Visitor *visitor, const Expr *expr);

/* The local variable that the pointer `value` plainly points into, as `&x`, `a + 1` and `&s.field` do; or NULL. */
const Variable *program_addressed_local(const Expr *value);

#endif
