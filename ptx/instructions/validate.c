/* Checking an instruction's operands against the roles that its form gives them. */
#include "ptx/instructions/forms.h"
#include "ptx/instructions/operand.h"

#include <string.h>

enum { BARRIER_COUNT = 16, WARP_SIZE = 32, NEWEST_COMPLETE_TARGET = 90 };

void ptx_add_operand(Reader *r, Term operand) {
    ptx_check_memory(r, operand.span);
    VEC_PUSH(&r->scratch, &r->operands, operand);
}

static PtxType twice_as_wide(PtxType type) {
    if (ptx_type_size(type) == 2)
        return ptx_type_is_signed(type) ? PTX_S32 : PTX_U32;
    return ptx_type_is_signed(type) ? PTX_S64 : PTX_U64;
}

/* `d`, or `d|p`. */
static PtxOperand maybe_pair(Reader *r, const PtxInstruction *in, const Term *term, PtxType type, unsigned allow) {
    if (term->kind != TERM_PAIR)
        return ptx_scalar(r, in, term, type, allow);
    PtxOperand *elements, pair = ptx_compound(r, PTX_OPERAND_PAIR, type, 2, &elements);
    elements[0] = ptx_scalar(r, in, &term->items.items[0], type, allow);
    elements[1] = ptx_scalar(r, in, &term->items.items[1], PTX_PRED, ALLOW_SINK);
    return pair;
}

static PtxOperand predicate_results(Reader *r, const PtxInstruction *in, const Term *term) {
    if (term->kind == TERM_PAIR && (in->type == PTX_F16 || in->type == PTX_BF16))
        ptx_fail(r, term->span, "'%s' gives only one predicate", in->name);
    if (term->kind != TERM_PAIR && (in->type == PTX_F16X2 || in->type == PTX_BF16X2))
        ptx_fail(r, term->span, "'%s' gives two predicates, as in 'p|q'", in->name);
    return maybe_pair(r, in, term, PTX_PRED, ALLOW_SINK);
}

static PtxOperand memory_value(Reader *r, const PtxInstruction *in, const Term *term, unsigned allow) {
    if (in->opcode != PTX_OP_TEX)
        allow |= ALLOW_WIDER;
    if (in->vector == 1)
        return ptx_scalar(r, in, term, in->type, allow);
    return ptx_vector(r, in, term, in->type, in->vector, allow & ALLOW_CONSTANT ? allow : allow | ALLOW_SINK);
}

/* `mov.b64 d, {lo, hi}` packs, and `mov.b64 {lo, hi}, a` unpacks. */
static PtxOperand move_operand(Reader *r, const PtxInstruction *in, const Term *term, bool is_source) {
    uint32_t length = in->vector > 1 ? in->vector : ptx_vector_length(r, term);
    unsigned element_allow = is_source ? ALLOW_CONSTANT : ALLOW_SINK;
    if (in->vector > 1)
        return ptx_vector(r, in, term, in->type, length, element_allow);
    if (length == 1)
        return ptx_scalar(r, in, term, in->type, is_source ? ALLOW_CONSTANT | ALLOW_SPECIAL | ALLOW_SYMBOL : 0);
    unsigned size = ptx_type_size(in->type) / length;
    if (!ptx_type_is_bits(in->type) || (length != 2 && length != 4) || size == 0)
        ptx_fail(r, term->span, "'%s' cannot pack or unpack %u values", in->name, length);
    if (is_source && in->operands[0].kind == PTX_OPERAND_VECTOR)
        ptx_fail(r, term->span, "'%s' cannot both pack and unpack", in->name);
    return ptx_vector(r, in, term, size == 1 ? PTX_B8 : size == 2 ? PTX_B16 : PTX_B32, length, element_allow);
}

static PtxOperand texture_operand(Reader *r, const PtxInstruction *in, const Term *term) {
    if (term->kind != TERM_ADDRESS || term->items.count < 2)
        ptx_fail(r, term->span, "'%s' needs '[texture, {coordinates}]' here", in->name);
    const Term *coordinates = &term->items.items[1];
    uint32_t length = in->mode == PTX_MODE_1D ? 1 : 2;
    if (ptx_vector_length(r, coordinates) == 4) // old code pads every geometry
        length = 4;
    PtxOperand *elements, address = ptx_compound(r, PTX_OPERAND_ADDRESS, in->type, 2, &elements);
    elements[0] = ptx_scalar(r, in, &term->items.items[0], PTX_U64, 0);
    elements[1] = ptx_vector(r, in, coordinates, in->source_type, length, ALLOW_CONSTANT);
    return address;
}

static PtxOperand branch_targets(Reader *r, const Term *term) {
    const Symbol *symbol = ptx_plain_symbol(r, term);
    if (!symbol || symbol->kind != SYMBOL_BRANCH_TARGETS)
        ptx_fail(r, term->span, "expected the name of an earlier .branchtargets list");
    return symbol->branch_targets;
}

static PtxOperand integer_constant(Reader *r, const PtxInstruction *in, const Term *term) {
    if (ptx_term_unwrap(*term).kind != TERM_INTEGER)
        ptx_fail(r, term->span, "'%s' needs an integer constant here", in->name);
    return ptx_scalar(r, in, term, PTX_U32, ALLOW_CONSTANT);
}

/* The newer float formats do not get the old leniency about register sizes. */
static unsigned conversion_allows(const PtxInstruction *in) {
    if (in->type == PTX_BF16 || in->source_type == PTX_BF16 || in->type == PTX_TF32)
        return 0;
    return ALLOW_WIDER;
}

static PtxOperand copied_address(Reader *r, const PtxInstruction *in, const Term *term) {
    PtxInstruction load = *in;
    load.space = PTX_SPACE_GLOBAL;
    return ptx_address(r, &load, term);
}

static PtxOperand count_or_predicate(Reader *r, const PtxInstruction *in, const Term *term) {
    const Symbol *symbol = term->kind == TERM_NAME ? ptx_look_up(r, term->name) : NULL;
    bool is_predicate = symbol && symbol->kind == SYMBOL_REGISTER && symbol->type == PTX_PRED;
    if (is_predicate)
        ptx_require(r, term->span, in->name, 0, 75);
    return ptx_scalar(r, in, term, is_predicate ? PTX_PRED : PTX_U32, ALLOW_CONSTANT);
}

static PtxOperand resolve(Reader *r, const PtxInstruction *in, const Term *term, Role role) {
    switch (role) {
    case ROLE_D: return ptx_scalar(r, in, term, in->type, 0);
    case ROLE_A: return ptx_scalar(r, in, term, in->type, ALLOW_CONSTANT);
    case ROLE_S: return ptx_scalar(r, in, term, in->source_type, ALLOW_CONSTANT);
    case ROLE_WIDE_D: return ptx_scalar(r, in, term, twice_as_wide(in->type), 0);
    case ROLE_WIDE_A: return ptx_scalar(r, in, term, twice_as_wide(in->type), ALLOW_CONSTANT);
    case ROLE_U32_D: return ptx_scalar(r, in, term, PTX_U32, 0);
    case ROLE_U32: return ptx_scalar(r, in, term, PTX_U32, ALLOW_CONSTANT);
    case ROLE_PRED_D: return ptx_scalar(r, in, term, PTX_PRED, 0);
    case ROLE_PRED: return ptx_scalar(r, in, term, PTX_PRED, ALLOW_CONSTANT);
    case ROLE_PREDS_D: return predicate_results(r, in, term);
    case ROLE_VALID_D: return maybe_pair(r, in, term, in->type, 0);
    case ROLE_MASK_D: return maybe_pair(r, in, term, PTX_B32, ALLOW_SINK);
    case ROLE_OLD_D: return ptx_scalar(r, in, term, in->type, ALLOW_SINK);
    case ROLE_CVT_D: return ptx_scalar(r, in, term, in->type, conversion_allows(in));
    case ROLE_CVT_S:
        return ptx_scalar(r, in, term, in->source_type,
                          conversion_allows(in) | ALLOW_CONSTANT | (ptx_type_is_integer(in->type) ? ALLOW_SPECIAL : 0));
    case ROLE_LOADED: return memory_value(r, in, term, 0);
    case ROLE_STORED: return memory_value(r, in, term, ALLOW_CONSTANT);
    case ROLE_MOV_D: return move_operand(r, in, term, false);
    case ROLE_MOV_A: return move_operand(r, in, term, true);
    case ROLE_POINTER:
        return ptx_scalar(r, in, term, PTX_U64, ALLOW_CONSTANT | (in->opcode == PTX_OP_CVTA ? ALLOW_SYMBOL : 0));
    case ROLE_CONSTANT: return integer_constant(r, in, term);
    case ROLE_ADDRESS: return ptx_address(r, in, term);
    case ROLE_TEXTURE: return texture_operand(r, in, term);
    case ROLE_FRAGMENT: return ptx_fragment(r, in, term, (uint32_t)(term - r->operands.items));
    case ROLE_COPIED: return copied_address(r, in, term);
    case ROLE_COUNT: return count_or_predicate(r, in, term);
    case ROLE_TARGETS: return branch_targets(r, term);
    case ROLE_LABEL:
    case ROLE_CALL:
    case ROLE_END: break;
    }
    UNREACHABLE();
}

static void check_barrier(Reader *r, const PtxInstruction *in) {
    uint32_t first = in->mode == PTX_MODE_REDUCE, count = in->operand_count - 2 * first;
    const PtxOperand *id = &in->operands[first], *threads = id + 1;
    if (id->kind == PTX_OPERAND_IMMEDIATE && id->bits >= BARRIER_COUNT)
        ptx_fail(r, r->operands.items[first].span, "barriers are numbered from 0 to %d", BARRIER_COUNT - 1);
    if (count > 1 && threads->kind == PTX_OPERAND_IMMEDIATE && threads->bits % WARP_SIZE != 0)
        ptx_fail(r, r->operands.items[first + 1].span, "a barrier's thread count must be a multiple of %d", WARP_SIZE);
    if (in->mode == PTX_MODE_ARRIVE && threads->kind == PTX_OPERAND_IMMEDIATE && threads->bits == 0)
        ptx_fail(r, r->operands.items[1].span, "'%s' needs a thread count that is not 0", in->name);
}

/* The last `count` operands are bytes. */
static void check_bytes(Reader *r, const PtxInstruction *in, uint32_t count) {
    for (uint32_t i = in->operand_count - count; i < in->operand_count; i++)
        if (in->operands[i].kind == PTX_OPERAND_IMMEDIATE && in->operands[i].bits > UINT8_MAX)
            ptx_fail(r, r->operands.items[i].span, "'%s' needs a constant from 0 to 255 here", in->name);
}

static void check_copy_size(Reader *r, const PtxInstruction *in) {
    uint64_t size = in->operands[2].bits;
    bool may_be_small = strstr(in->name, ".ca") != NULL;
    if (size != 16 && !(may_be_small && (size == 4 || size == 8)))
        ptx_fail(r, r->operands.items[2].span, "'%s' copies %s bytes", in->name, may_be_small ? "4, 8 or 16" : "16");
}

static void check_constants(Reader *r, const PtxInstruction *in) {
    if (in->opcode == PTX_OP_CP_ASYNC)
        check_copy_size(r, in);
    if (in->opcode == PTX_OP_BAR)
        check_barrier(r, in);
    if (in->opcode == PTX_OP_BFE || in->opcode == PTX_OP_BFI)
        check_bytes(r, in, 2);
    if (in->opcode == PTX_OP_LOP3)
        check_bytes(r, in, 1);
}

static const Form *choose_form(Reader *r, const Mnemonic *m, PtxSpan span) {
    for (size_t i = 0; i < PTX_MAX_FORMS && m->forms[i]; i++) {
        if (ptx_operand_count(m->forms[i]) != r->operands.count)
            continue;
        ptx_require(r, span, m->instruction.name, m->forms[i]->target, m->forms[i]->version);
        return m->forms[i];
    }
    uint32_t count = ptx_operand_count(m->forms[0]);
    ptx_fail(r, span, "'%s' takes %u operand%s, not %zu", m->instruction.name, count, count == 1 ? "" : "s",
             r->operands.count);
}

/* An arrival that names no count is one. That of copies first raises the count that it lowers, but for `.noinc`. */
static void complete_mbarrier(Reader *r, PtxInstruction *in, PtxOperand *operands) {
    bool is_test = in->combine == PTX_COMBINE_TEST;
    if (in->order == PTX_ORDER_NONE)
        in->order = is_test ? PTX_ORDER_ACQUIRE : PTX_ORDER_RELEASE;
    in->scope = PTX_SCOPE_CTA;
    if (operands[in->operand_count - 1].kind == PTX_OPERAND_ADDRESS) {
        bool counts = !(in->flags & PTX_FLAG_AFTER_COPIES) || strstr(in->name, ".noinc");
        operands[in->operand_count++] = (PtxOperand){.kind = PTX_OPERAND_IMMEDIATE, .type = PTX_U32, .bits = counts};
    } else if (!is_test && !strstr(in->name, ".noComplete")) {
        ptx_require(r, in->span, in->name, 90, 78);
    }
}

static void resolve_operands(Reader *r, PtxInstruction *in, const Form *form) {
    bool is_mbarrier = in->combine >= PTX_COMBINE_ARRIVE;
    PtxOperand *operands = arena_alloc_array(r->arena, r->operands.count + is_mbarrier, sizeof *operands);
    in->operands = operands;
    in->operand_count = (uint32_t)r->operands.count;
    for (uint32_t i = 0; i < in->operand_count; i++) {
        if (form->roles[i] == ROLE_LABEL)
            ptx_add_jump(r, &r->operands.items[i], &operands[i]);
        else
            operands[i] = resolve(r, in, &r->operands.items[i], form->roles[i]);
    }
    check_constants(r, in);
    if (is_mbarrier)
        complete_mbarrier(r, in, operands);
}

static const char *missing_in_texture_fetch(const Reader *r) {
    const Term *operands = r->operands.items;
    if (r->operands.count < 2)
        return NULL;
    if (r->operands.count > 2 || operands[0].kind == TERM_OTHER || operands[1].items.count > 2)
        return "samplers, offsets, depths and residency";
    return NULL;
}

/* The lower or the upper 128 bits of an access of 256. */
static PtxInstruction half_of_access(Reader *r, PtxInstruction in, bool is_upper) {
    PtxOperand *operands = arena_copy(r->arena, in.operands, 2 * sizeof *operands);
    PtxOperand *address = &operands[in.opcode == PTX_OP_ST ? 0 : 1];
    PtxOperand *vector = &operands[in.opcode == PTX_OP_ST ? 1 : 0];
    in.operands = operands;
    in.vector /= 2;
    vector->count /= 2;
    if (is_upper) {
        vector->elements += vector->count;
        address->offset += 16;
    }
    return in;
}

static bool loads_into_its_address(const PtxInstruction *in) {
    const PtxOperand *base = in->opcode == PTX_OP_ST ? NULL : in->operands[1].elements;
    for (uint32_t i = 0; base && base->kind == PTX_OPERAND_REGISTER && i < in->vector; i++) {
        const PtxOperand *element = &in->operands[0].elements[i];
        if (element->kind == PTX_OPERAND_REGISTER && element->reg == base->reg)
            return true;
    }
    return false;
}

static void add_double_access(Reader *r, PtxInstruction in) {
    PtxInstruction lower = half_of_access(r, in, false);
    PtxInstruction upper = half_of_access(r, in, true);
    bool lower_goes_last = loads_into_its_address(&lower);
    VEC_PUSH(&r->scratch, &r->instructions, lower_goes_last ? upper : lower);
    VEC_PUSH(&r->scratch, &r->instructions, lower_goes_last ? lower : upper);
}

static void add_instruction(Reader *r, const Term *guard, PtxSpan mnemonic) {
    const Mnemonic *m = ptx_decode_mnemonic(r, mnemonic);
    PtxInstruction in = m->instruction;
    in.span = mnemonic;
    in.location = r->location;
    in.is_kept_rolled = r->is_next_loop_kept;
    r->is_next_loop_kept = false;
    if (guard) {
        PtxOperand predicate = ptx_scalar(r, &in, guard, PTX_PRED, ALLOW_CONSTANT);
        if (predicate.kind != PTX_OPERAND_REGISTER)
            ptx_fail(r, guard->span, "a guard must be a predicate register");
        in.guard = arena_copy(r->arena, &predicate, sizeof predicate);
    }
    const char *missing = in.opcode == PTX_OP_TEX ? missing_in_texture_fetch(r) : m->missing;
    if (missing) {
        in.opcode = PTX_OP_UNSUPPORTED;
        ptx_refuse(r, r->function, mnemonic, "'%s' is not supported on the CPU device (%s)", in.name, missing);
    } else if (in.opcode == PTX_OP_CALL) {
        ptx_resolve_call(r, &in);
    } else {
        resolve_operands(r, &in, choose_form(r, m, mnemonic));
    }
    if (!missing && ptx_is_double_access(&in)) {
        add_double_access(r, in);
        return;
    }
    ptx_apply_marks(r, &in);
    VEC_PUSH(&r->scratch, &r->instructions, in);
}

/* Whether the table has a form for this mnemonic with so many operands. If not, `r->error` says why. */
static bool has_form(Reader *r, PtxSpan mnemonic) {
    jmp_buf outer;
    memcpy(outer, r->on_error, sizeof outer);
    volatile bool is_found = false;
    if (!setjmp(r->on_error)) {
        const Mnemonic *m = ptx_decode_mnemonic(r, mnemonic);
        if (!m->missing && m->instruction.opcode != PTX_OP_CALL && m->instruction.opcode != PTX_OP_TEX)
            choose_form(r, m, mnemonic);
        is_found = true;
    }
    memcpy(r->on_error, outer, sizeof outer);
    return is_found;
}

/* The table has every form up to sm_90, so there one that it lacks is a mistake. For a later target it may be new,
 * and then stops only the kernels that reach it. */
void ptx_add_instruction(Reader *r, const Term *guard, PtxSpan mnemonic) {
    ptx_check_memory(r, mnemonic);
    if (r->module->target <= NEWEST_COMPLETE_TARGET || has_form(r, mnemonic)) {
        add_instruction(r, guard, mnemonic);
    } else {
        PtxInstruction in = {.opcode = PTX_OP_UNSUPPORTED,
                             .name = ptx_keep(r, mnemonic),
                             .vector = 1,
                             .span = mnemonic,
                             .location = r->location};
        ptx_refuse(r, r->function, mnemonic,
                   "this form is wrong, or is newer than sm_90 and not supported on the CPU device: %s",
                   r->error->message);
        VEC_PUSH(&r->scratch, &r->instructions, in);
    }
    r->operands.count = 0;
}
