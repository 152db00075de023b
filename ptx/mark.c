/* Marks: the comments by which a compiler tells what its source does at a point of the code (docs/ptx-metadata.md).
 *
 *     // minicu mark set c[{i64 %rd4}] = {f32 %r7}
 *
 * One becomes an instruction that does nothing, whose operands are the registers in braces. To the driver it is only
 * a comment, so one that makes no sense is passed over. */
#include "ptx/reader.h"

#include <string.h>

static const char PREFIX[] = "// minicu mark ";

static const struct {
    const char *word;
    PtxMarkKind kind;
    PtxReadMode least_mode;
} words[] = {
    {"step", PTX_MARK_STEP, PTX_READ_ALL_MARKS},     {"set", PTX_MARK_SET, PTX_READ_ALL_MARKS},
    {"call", PTX_MARK_CALL, PTX_READ_ALL_MARKS},     {"return", PTX_MARK_RETURN, PTX_READ_ALL_MARKS},
    {"live", PTX_MARK_LIVE, PTX_READ_CHECK_MARKS},   {"dead", PTX_MARK_DEAD, PTX_READ_CHECK_MARKS},
    {"block", PTX_MARK_BLOCK, PTX_READ_CHECK_MARKS}, {"unset", PTX_MARK_UNSET, PTX_READ_CHECK_MARKS},
};

/* Lists the last word within each pair of braces. False unless each is a register. */
static bool find_registers(Reader *r, PtxSpan comment, PtxOperand operands[PTX_MAX_MARK_OPERANDS], uint32_t *count) {
    const char *text = r->text + comment.offset;
    uint32_t word = 0;
    for (uint32_t i = 0; i < comment.length; i++) {
        if (text[i] == ' ')
            word = i + 1;
        if (text[i] != '}')
            continue;
        Symbol *symbol =
            ptx_look_up(r, (PtxSpan){comment.line, word + comment.column, comment.offset + word, i - word});
        if (!symbol || symbol->kind != SYMBOL_REGISTER || *count == PTX_MAX_MARK_OPERANDS)
            return false;
        uint32_t index = ptx_register_index(r, symbol);
        operands[(*count)++] = (PtxOperand){.kind = PTX_OPERAND_REGISTER, .type = symbol->type, .reg = index};
    }
    return true;
}

static void add_instruction(Reader *r, PtxSpan comment, PtxMark mark) {
    PtxOperand operands[PTX_MAX_MARK_OPERANDS];
    PtxInstruction instruction = {.opcode = PTX_OP_NOP, .vector = 1, .name = "mark", .span = comment};
    ptx_check_memory(r, comment);
    if (!find_registers(r, comment, operands, &instruction.operand_count))
        return;
    mark.text = arena_strdup(r->arena, mark.text);
    instruction.mark = arena_copy(r->arena, &mark, sizeof mark);
    instruction.operands = arena_copy(r->arena, operands, instruction.operand_count * sizeof *operands);
    instruction.location = r->location;
    VEC_PUSH(&r->scratch, &r->instructions, instruction);
}

void ptx_add_mark(Reader *r, PtxSpan comment) {
    const char *word = ptx_spell(r, comment) + strlen(PREFIX);
    size_t length = strcspn(word, " ");
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strlen(words[i].word) != length || strncmp(word, words[i].word, length) != 0 ||
            r->marks < words[i].least_mode)
            continue;
        r->module->has_marks |= words[i].least_mode == PTX_READ_ALL_MARKS;
        if (words[i].kind == PTX_MARK_BLOCK)
            r->is_next_atomic_for_block = true;
        else
            add_instruction(r, comment, (PtxMark){words[i].kind, word + length + strspn(word + length, " ")});
    }
}

void ptx_apply_marks(Reader *r, PtxInstruction *instruction) {
    if (r->is_next_atomic_for_block && ptx_is_atomic_opcode(instruction->opcode)) {
        instruction->scope = PTX_SCOPE_CTA;
        r->is_next_atomic_for_block = false;
    }
}
