/* Lowering inline PTX. LLVM has no notion of an operand that is both read and written, so that becomes two:
 *
 *     asm("add.s32 %0, %0, %1;" : "+r"(sum) : "r"(x));    %new = call i32 asm "add.s32 $0, $0, $1;", "=r,r,0"(%x, %sum)
 *
 * where the constraint `0` ties the last input to the register of output 0. */
#include "codegen/ptx/assembly.h"
#include "codegen/lower/lines.h"
#include "codegen/lower/lower.h"
#include "codegen/lower/marks.h"

/* The operands, once they are evaluated. */
typedef struct Operands {
    VEC(Place) outputs;
    ValueVec inputs;
    Text constraints;
} Operands;

static void start_constraint(Operands *operands) {
    if (operands->constraints.length > 0)
        text_add_char(&operands->constraints, ',');
}

static void evaluate_operands(Generator *g, const Expr *expr, Operands *operands) {
    Arena *arena = &g->c->arena;
    for (size_t i = 0; i < expr->arguments.count; i++) {
        AssemblyOperand operand = expr->assembly->operands.items[i];
        start_constraint(operands);
        if (operand.role == ASSEMBLY_INPUT) {
            LLVMValueRef value = lower_scalar(g, expr->arguments.items[i]);
            VEC_PUSH(arena, &operands->inputs, value);
        } else {
            Place place = lower_place(g, expr->arguments.items[i], USE_WRITE);
            VEC_PUSH(arena, &operands->outputs, place);
            text_add_char(&operands->constraints, '=');
        }
        text_add_char(&operands->constraints, operand.register_class);
    }
}

/* nvcc evaluates such an operand a second time to read it, so `"+r"(a[i++])` steps twice. */
static void load_updated(Generator *g, const Expr *expr, Operands *operands) {
    for (size_t i = 0; i < operands->outputs.count; i++) {
        if (expr->assembly->operands.items[i].role != ASSEMBLY_UPDATE)
            continue;
        LLVMValueRef old = place_load(g, lower_place(g, expr->arguments.items[i], USE_READ));
        VEC_PUSH(&g->c->arena, &operands->inputs, old);
        start_constraint(operands);
        text_printf(&operands->constraints, "%zu", i);
    }
}

/* Several outputs come back as a struct. */
static LLVMTypeRef result_type(Generator *g, const Operands *operands) {
    unsigned count = (unsigned)operands->outputs.count;
    if (count == 0)
        return g->void_type;
    LLVMTypeRef *types = arena_alloc_array(&g->c->arena, count, sizeof *types);
    for (unsigned i = 0; i < count; i++)
        types[i] = lower_value_type(g, operands->outputs.items[i].type);
    if (count == 1)
        return types[0];
    return LLVMStructTypeInContext(g->context, types, count, false);
}

void lower_assembly(Generator *g, const Expr *expr) {
    const Assembly *assembly = expr->assembly;
    Operands operands = {.constraints = {.arena = &g->c->arena}};
    evaluate_operands(g, expr, &operands);
    load_updated(g, expr, &operands);
    lines_at(g, expr->span);

    Effect effect = assembly->has_effects ? EFFECT_MEMORY : EFFECT_NONE;
    LLVMValueRef call =
        build_instruction(g, assembly->text, text_string(&operands.constraints), effect, result_type(g, &operands),
                          operands.inputs.items, (unsigned)operands.inputs.count);
    LLVMAddCallSiteAttribute(call, WHOLE_FUNCTION, build_attribute(g, "convergent", 0)); // it may be a shuffle
    assembly_note_use(g);

    for (unsigned i = 0; i < operands.outputs.count; i++) {
        LLVMValueRef value = call;
        if (operands.outputs.count > 1)
            value = LLVMBuildExtractValue(g->builder, call, i, "");
        Place place = operands.outputs.items[i];
        marks_assignment(g, expr->arguments.items[i], place, place_store(g, place, value));
    }
}
