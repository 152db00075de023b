/* `in[(y + 1) * width + x]` lies one row below `in[y * width + x]`. Where a block uses both, this finds the second
 * address from the first with one addition, in place of a product and two sums.
 *
 * It is done only where the driver has no one instruction for the whole: for a product of 64 bits, and in shared
 * memory. LLVM's own pass for this, slsr, also rewrites the addresses that the driver would have merged. */
#include "codegen/optimizer/access.h"
#include "codegen/optimizer/pass.h"

#include <llvm-c/Target.h>

enum { DEEPEST_ADDRESS = 10, MOST_EARLIER = 8, LARGEST_CONSTANT = 1 << 20 };

/* One value less another: `rows * width + rest`. */
typedef struct Distance {
    bool is_known;
    LLVMValueRef width; // NULL if `rows` is 0. One of 32 bits is signed
    int64_t rows, rest;
} Distance;

static const Distance unknown = {.is_known = false};

static bool is_small(int64_t value) {
    return value > -LARGEST_CONSTANT && value < LARGEST_CONSTANT;
}

static Distance sum(Distance a, Distance b) {
    if (!a.is_known || !b.is_known || (a.width && b.width && a.width != b.width))
        return unknown;
    return (Distance){true, a.width ? a.width : b.width, a.rows + b.rows, a.rest + b.rest};
}

static Distance times(Distance distance, int64_t factor) {
    if (!is_small(distance.rows) || !is_small(distance.rest) || !is_small(factor))
        return unknown;
    return (Distance){distance.is_known, distance.width, distance.rows * factor, distance.rest * factor};
}

/* Arithmetic of 32 bits means the same in the 64 of an address only if it does not overflow. */
static bool is_exact(Generator *g, LLVMValueRef value, LLVMOpcode opcode) {
    if (!LLVMIsABinaryOperator(value) || arithmetic_opcode(value) != opcode)
        return false;
    return LLVMTypeOf(value) == g->i64 || LLVMGetInstructionOpcode(value) == LLVMOr || LLVMGetNSW(value);
}

static bool is_sign_extension(Generator *g, LLVMValueRef value) {
    bool extends = LLVMIsASExtInst(value) || (LLVMIsAZExtInst(value) && LLVMGetNNeg(value));
    return extends && LLVMTypeOf(value) == g->i64 && LLVMTypeOf(LLVMGetOperand(value, 0)) == g->i32;
}

static bool is_subscript(Generator *g, LLVMValueRef value) {
    return LLVMIsAGetElementPtrInst(value) && LLVMGetNumOperands(value) == 2 &&
           LLVMTypeOf(LLVMGetOperand(value, 1)) == g->i64;
}

/* Takes the constant terms off a sum. */
static int64_t take_constant(Generator *g, LLVMValueRef *value) {
    LLVMValueRef term = is_exact(g, *value, LLVMAdd) ? LLVMIsAConstantInt(LLVMGetOperand(*value, 1)) : NULL;
    if (!term || !is_small(LLVMConstIntGetSExtValue(term)))
        return 0;
    *value = LLVMGetOperand(*value, 0);
    return LLVMConstIntGetSExtValue(term);
}

static Distance distance_between(Generator *g, LLVMValueRef a, LLVMValueRef b, unsigned depth);

static Distance of_operands(Generator *g, LLVMValueRef a, LLVMValueRef b, unsigned position, unsigned depth) {
    return distance_between(g, LLVMGetOperand(a, position), LLVMGetOperand(b, position), depth + 1);
}

static Distance of_products(Generator *g, LLVMValueRef a, LLVMValueRef b, unsigned depth) {
    unsigned common = LLVMGetOperand(a, 1) == LLVMGetOperand(b, 1) ? 1 : 0;
    LLVMValueRef width = LLVMGetOperand(a, common);
    if (width != LLVMGetOperand(b, common) || LLVMIsConstant(width))
        return unknown;
    Distance rows = of_operands(g, a, b, 1 - common, depth);
    return rows.is_known && !rows.width ? (Distance){true, width, rows.rest, 0} : unknown;
}

/* Goes down two expressions of the same shape. */
static Distance of_shapes(Generator *g, LLVMValueRef a, LLVMValueRef b, unsigned depth) {
    if (a == b)
        return (Distance){.is_known = true};
    if (depth == DEEPEST_ADDRESS)
        return unknown;
    if (is_exact(g, a, LLVMAdd) && is_exact(g, b, LLVMAdd))
        return sum(of_operands(g, a, b, 0, depth), of_operands(g, a, b, 1, depth));
    if (is_exact(g, a, LLVMMul) && is_exact(g, b, LLVMMul))
        return of_products(g, a, b, depth);
    if (is_sign_extension(g, a) && is_sign_extension(g, b))
        return of_operands(g, a, b, 0, depth);
    if (!is_subscript(g, a) || !is_subscript(g, b) || LLVMGetGEPSourceElementType(a) != LLVMGetGEPSourceElementType(b))
        return unknown;
    int64_t size = (int64_t)LLVMABISizeOfType(LLVMGetModuleDataLayout(g->module), LLVMGetGEPSourceElementType(a));
    return sum(of_operands(g, a, b, 0, depth), times(of_operands(g, a, b, 1, depth), size));
}

static Distance distance_between(Generator *g, LLVMValueRef a, LLVMValueRef b, unsigned depth) {
    Distance constants = {.is_known = true, .rest = take_constant(g, &a) - take_constant(g, &b)};
    return sum(constants, of_shapes(g, a, b, depth));
}

/* The address of a load or a store, less any constant offset: `a[k]` and `a[k + 1]` have the same. */
static LLVMValueRef row_of(Generator *g, LLVMValueRef access) {
    if (!LLVMIsALoadInst(access) && !LLVMIsAStoreInst(access))
        return NULL;
    LLVMValueRef address = access_address(access);
    while (is_subscript(g, address) && LLVMIsAConstantInt(LLVMGetOperand(address, 1)))
        address = LLVMGetOperand(address, 0);
    return is_subscript(g, address) && is_in_block(address, LLVMGetInstructionParent(access)) ? address : NULL;
}

/* A row that an earlier access of the block has used, as it was written and as it is now. */
typedef struct Row {
    LLVMValueRef written, address;
} Row;

typedef VEC(Row) RowVec;

static LLVMValueRef build_from_earlier(Generator *g, LLVMValueRef access, LLVMValueRef row, const RowVec *earlier) {
    for (size_t back = 1; back <= earlier->count && back <= MOST_EARLIER; back++) {
        const Row *other = &earlier->items[earlier->count - back];
        Distance distance = distance_between(g, row, other->written, 0);
        if (!distance.is_known || distance.rows == 0 ||
            (LLVMTypeOf(distance.width) != g->i64 && access_space(access) != ADDRESS_SHARED))
            continue;
        build_before(g, access);
        LLVMValueRef width = LLVMBuildIntCast2(g->builder, distance.width, g->i64, true, "");
        LLVMValueRef bytes = LLVMBuildMul(g->builder, width, build_integer(g->i64, (uint64_t)distance.rows), "");
        LLVMValueRef address = LLVMBuildGEP2(g->builder, g->i8, other->address, &bytes, 1, "");
        LLVMValueRef rest = build_integer(g->i64, (uint64_t)distance.rest);
        return LLVMBuildGEP2(g->builder, g->i8, address, &rest, 1, ""); // not `inbounds`: a row may start outside
    }
    return row;
}

/* Gives `access` an address that is as far from `row` as its old one was from `written`. */
static void move_access(Generator *g, LLVMValueRef access, Row row) {
    LLVMValueRef address = row.address;
    LLVMPositionBuilderBefore(g->builder, access);
    for (LLVMValueRef old = access_address(access); old != row.written; old = LLVMGetOperand(old, 0)) {
        LLVMValueRef index = LLVMGetOperand(old, 1);
        address = LLVMBuildGEP2(g->builder, LLVMGetGEPSourceElementType(old), address, &index, 1, "");
    }
    access_set_address(access, address);
}

static void chain_rows(Generator *g, LLVMBasicBlockRef block) {
    RowVec rows = {0};
    Map addresses = {0};
    for (LLVMValueRef access = LLVMGetFirstInstruction(block); access; access = LLVMGetNextInstruction(access)) {
        Row row = {.written = row_of(g, access)};
        if (!row.written)
            continue;
        row.address = value_map_get(&addresses, row.written);
        if (!row.address) {
            row.address = build_from_earlier(g, access, row.written, &rows);
            value_map_put(&g->c->arena, &addresses, row.written, row.address);
            VEC_PUSH(&g->c->arena, &rows, row);
        }
        if (row.address != row.written)
            move_access(g, access, row);
    }
}

void rows_chain_addresses(Generator *g) {
    for (LLVMValueRef function = first_definition(g); function; function = next_definition(function)) {
        // In a block that nothing reaches, an address may be made of itself.
        Cfg cfg = cfg_build(&g->c->arena, function);
        for (size_t i = 0; i < cfg.blocks.count; i++)
            chain_rows(g, cfg.blocks.items[i]->llvm);
    }
}
