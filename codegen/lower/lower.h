/* Lowering: the typed tree becomes LLVM IR, node by node. Read from function.c down to statement.c and expression.c.
 *
 * Every variable lives in memory here, as the source has it. It is LLVM's SROA that moves them into registers. */
#ifndef MINICU_CODEGEN_LOWER_LOWER_H
#define MINICU_CODEGEN_LOWER_LOWER_H

#include "codegen/generator.h"

/* An lvalue, once evaluated. */
typedef struct Place {
    LLVMValueRef address;
    const Type *type;
    uint64_t alignment; // what is known of `address`, which may be more or less than the type's own
    bool is_volatile;
    const Field *bit_field; // NULL unless the place is one
} Place;

/* What a place is evaluated for, which -G's subscript checks need to know. */
typedef enum Use { USE_ADDRESS, USE_READ, USE_WRITE } Use;

/* function.c */

/* Fills the module with all of the program's variables and functions. */
void lower_program(Generator *g);

/* Adds another copy of `kernel`, under `name`. */
LLVMValueRef lower_kernel_copy(Generator *g, const Function *kernel, const char *name);

/* How a function returns a `result`: through a pointer, or as an LLVM value of this type. */
bool lower_returns_in_memory(Generator *g, const Type *result);
LLVMTypeRef lower_result_type(Generator *g, const Type *result);

/* Returns from the current function; with zeros if it has a result and `value` is NULL. */
void lower_return(Generator *g, const Expr *value);

/* variable.c */

void variables_declare(Generator *g);
void variables_initialize(Generator *g); // once the functions are declared, since an initializer may point to one
LLVMValueRef variable_address(Generator *g, const Variable *variable);

/* statement.c */

void lower_statement(Generator *g, const Stmt *stmt);

/* expression.c */

/* The value of a scalar expression; NULL for a void one. */
LLVMValueRef lower_scalar(Generator *g, const Expr *expr);

/* Evaluates any expression, a place too, for its effects alone. */
void lower_discard(Generator *g, const Expr *expr);

/* An assignment or an update. Gives the place, and in `value` what a scalar one yields. */
Place lower_assignment(Generator *g, const Expr *expr, LLVMValueRef *value);

/* branch.c */

/* Evaluates a bool, and jumps to one of two blocks. */
void lower_condition(Generator *g, const Expr *expr, LLVMBasicBlockRef if_true, LLVMBasicBlockRef if_false);

/* The same, but `a && b` takes one branch where it is harmless to evaluate both: a loop with one exit runs faster. */
void lower_loop_condition(Generator *g, const Expr *expr, LLVMBasicBlockRef if_true, LLVMBasicBlockRef if_false);

/* The value of `&&` or `||`. */
LLVMValueRef lower_logical(Generator *g, const Expr *expr);

/* A conditional expression, with `lower_side` for each of its sides. They give a scalar, an address or NULL. */
typedef LLVMValueRef SideLowering(Generator *g, const Expr *side, const Place *destination);
LLVMValueRef lower_conditional(Generator *g, const Expr *expr, SideLowering *lower_side, const Place *destination);

/* operator.c */

LLVMValueRef lower_unary(Generator *g, const Expr *expr, LLVMValueRef operand);
LLVMValueRef lower_binary(Generator *g, const Expr *expr, LLVMValueRef lhs, LLVMValueRef rhs);
LLVMValueRef lower_conversion(Generator *g, const Expr *expr, LLVMValueRef operand);

/* `pointer` + `index` elements of `type`. */
LLVMValueRef lower_pointer_add(Generator *g, const Type *type, LLVMValueRef pointer, LLVMValueRef index);

/* place.c */

LLVMTypeRef lower_value_type(Generator *g, const Type *type);  // of a scalar or void
LLVMTypeRef lower_memory_type(Generator *g, const Type *type); // of anything that can be stored

Place lower_place(Generator *g, const Expr *expr, Use use);
Place place_at(LLVMValueRef address, const Type *type);
Place place_within(Generator *g, Place whole, uint64_t offset, const Type *type);
Place place_temporary(Generator *g, const Type *type);

/* Of scalars. A store returns what the place then holds, which for a bit-field may be less than `value`. */
LLVMValueRef place_load(Generator *g, Place place);
LLVMValueRef place_store(Generator *g, Place place, LLVMValueRef value);

/* One access as `type`, whatever the place's own. */
LLVMValueRef place_load_as(Generator *g, Place place, LLVMTypeRef type);
void place_store_as(Generator *g, Place place, LLVMValueRef value);

/* aggregate.c */

/* Builds a value of any type in `destination`, which nothing else refers to yet. */
void lower_into(Generator *g, const Expr *expr, Place destination);

/* copy.c */

/* Of records and arrays. */
void place_copy(Generator *g, Place to, Place from);
void place_zero(Generator *g, Place place);

/* The LLVM struct of a small record's scalars, as which it is returned from a function; NULL for any other type. */
LLVMTypeRef lower_record_type(Generator *g, const Type *type);
LLVMValueRef place_load_record(Generator *g, Place place);
void place_store_record(Generator *g, Place place, LLVMValueRef value);

/* After the passes: makes the large copies and fills that are left cheaper. */
void copies_split_large(Generator *g);

/* lifetime.c */

/* An EXPR_LET or an EXPR_CLEANUP. It gives a scalar, or a place's address, or builds a record in `destination`. */
LLVMValueRef lower_let(Generator *g, const Expr *expr, const Place *destination);
LLVMValueRef lower_cleanup(Generator *g, const Expr *expr, const Place *destination);

LLVMValueRef lower_bound(Generator *g, const Binding *binding);
Place lower_initialize(Generator *g, const Expr *expr);
void lower_repeat(Generator *g, const Expr *expr);

/* The elements that an initializer leaves to a constructor: `Vec corners[8];`. */
void lower_repeated_part(Generator *g, const Part *part, Place first);

/* assembly.c */

void lower_assembly(Generator *g, const Expr *expr);

/* call.c */

/* A call or a construction. A record is left in `destination`, which is otherwise NULL. */
LLVMValueRef lower_call(Generator *g, const Expr *expr, const Place *destination);
LLVMValueRef lower_builtin(Generator *g, const Expr *expr);
LLVMValueRef lower_printf(Generator *g, const Expr *expr);

/* A printf of `values` that have had the default promotions. */
LLVMValueRef build_printf(Generator *g, LLVMValueRef format, LLVMValueRef *values, unsigned count);

#endif
