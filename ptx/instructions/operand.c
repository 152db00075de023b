/* Registers, constants, special registers, vectors and addresses as operands (PTX ISA, "Instruction Operands"). */
#include "ptx/instructions/operand.h"

#include <string.h>

typedef struct {
    char name[20];
    PtxSpecial special;
    uint8_t min_size, size; // old code reads some of them narrower
} Special;

static const Special specials[] = {
    {"%tid.x", PTX_SREG_TID_X, 2, 4},
    {"%tid.y", PTX_SREG_TID_Y, 2, 4},
    {"%tid.z", PTX_SREG_TID_Z, 2, 4},
    {"%ntid.x", PTX_SREG_NTID_X, 2, 4},
    {"%ntid.y", PTX_SREG_NTID_Y, 2, 4},
    {"%ntid.z", PTX_SREG_NTID_Z, 2, 4},
    {"%ctaid.x", PTX_SREG_CTAID_X, 2, 4},
    {"%ctaid.y", PTX_SREG_CTAID_Y, 2, 4},
    {"%ctaid.z", PTX_SREG_CTAID_Z, 2, 4},
    {"%nctaid.x", PTX_SREG_NCTAID_X, 2, 4},
    {"%nctaid.y", PTX_SREG_NCTAID_Y, 2, 4},
    {"%nctaid.z", PTX_SREG_NCTAID_Z, 2, 4},
    {"%laneid", PTX_SREG_LANEID, 4, 4},
    {"%warpid", PTX_SREG_WARPID, 4, 4},
    {"%nwarpid", PTX_SREG_NWARPID, 4, 4},
    {"%smid", PTX_SREG_SMID, 4, 4},
    {"%nsmid", PTX_SREG_NSMID, 4, 4},
    {"%gridid", PTX_SREG_GRIDID, 2, 8},
    {"%lanemask_eq", PTX_SREG_LANEMASK_EQ, 4, 4},
    {"%lanemask_le", PTX_SREG_LANEMASK_LE, 4, 4},
    {"%lanemask_lt", PTX_SREG_LANEMASK_LT, 4, 4},
    {"%lanemask_ge", PTX_SREG_LANEMASK_GE, 4, 4},
    {"%lanemask_gt", PTX_SREG_LANEMASK_GT, 4, 4},
    {"%clock", PTX_SREG_CLOCK, 4, 4},
    {"%clock_hi", PTX_SREG_CLOCK_HI, 4, 4},
    {"%clock64", PTX_SREG_CLOCK64, 8, 8},
    {"%globaltimer", PTX_SREG_GLOBALTIMER, 8, 8},
    {"%globaltimer_lo", PTX_SREG_GLOBALTIMER_LO, 4, 4},
    {"%globaltimer_hi", PTX_SREG_GLOBALTIMER_HI, 4, 4},
    {"%total_smem_size", PTX_SREG_TOTAL_SMEM_SIZE, 4, 4},
    {"%dynamic_smem_size", PTX_SREG_DYNAMIC_SMEM_SIZE, 4, 4},
    {"%envreg1", PTX_SREG_ENVREG1, 4, 4},
    {"%envreg2", PTX_SREG_ENVREG2, 4, 4},
};

/* How the names of the special registers that the CPU device lacks begin. */
static const char missing_specials[][24] = {
    "%envreg",
    "%pm",
    "%cluster",
    "%nclusterid",
    "%is_explicit_cluster",
    "%aggr_smem_size",
    "%reserved_smem_offset",
    "%current_graph_exec",
};

PtxOperand ptx_compound(Reader *r, PtxOperandKind kind, PtxType type, uint32_t count, PtxOperand **elements) {
    *elements = arena_alloc_array(r->arena, count, sizeof **elements);
    return (PtxOperand){.kind = kind, .type = type, .count = count, .elements = *elements};
}

Symbol *ptx_plain_symbol(Reader *r, const Term *term) {
    return term->kind == TERM_NAME && term->span.length == term->name.length ? ptx_look_up(r, term->name) : NULL;
}

/* Stands in for an operand that the CPU device lacks. The function will never run. */
static PtxOperand refuse(Reader *r, const Term *term, PtxType type, const char *what) {
    ptx_refuse(r, r->function, term->span, "'%s' is not supported on the CPU device (%s)", ptx_spell(r, term->span),
               what);
    return (PtxOperand){.kind = PTX_OPERAND_IMMEDIATE, .type = type};
}

/* Whether a register declared as `declared` can be used as a `wanted` (PTX ISA, "Type Information"). */
static bool register_fits(PtxType declared, PtxType wanted, bool may_be_wider) {
    if (declared == wanted || declared == PTX_PRED || wanted == PTX_PRED)
        return declared == wanted;
    unsigned size = ptx_type_size(declared), wanted_size = ptx_type_size(wanted);
    if (size < wanted_size || (size > wanted_size && (!may_be_wider || declared == PTX_B128)))
        return false;
    return ptx_type_is_bits(declared) || ptx_type_is_bits(wanted) ||
           (ptx_type_is_integer(declared) && ptx_type_is_integer(wanted));
}

static PtxOperand register_operand(Reader *r, const PtxInstruction *in, const Term *term, Symbol *reg, uint32_t element,
                                   PtxType type, unsigned allow) {
    if (!register_fits(reg->type, type, allow & ALLOW_WIDER))
        ptx_fail(r, term->span, "'%s' is a .%s register, but '%s' needs a .%s here", ptx_spell(r, term->name),
                 ptx_type_name(reg->type), in->name, ptx_type_name(type));
    // The ISA says that such a register is cut to size, but the driver converts it as if it held an integer.
    if (in->opcode == PTX_OP_ST && type == PTX_F32 && reg->type == PTX_B64)
        return refuse(r, term, type, "a .f32 stored from a wider register");
    if (term->is_negated && (type != PTX_PRED || !(allow & ALLOW_CONSTANT)))
        ptx_fail(r, term->span, "only a predicate that is read can be negated");
    if (term->bits && !(allow & ALLOW_CONSTANT))
        ptx_fail(r, term->span, "'%s' needs a plain register here", in->name);
    if (term->bits)
        return refuse(r, term, type, "a register plus a constant, outside an address");
    return (PtxOperand){.kind = PTX_OPERAND_REGISTER,
                        .type = type,
                        .negated = term->is_negated,
                        .reg = ptx_register_index(r, reg) + element};
}

static PtxOperand constant_operand(Reader *r, const PtxInstruction *in, const Term *term, PtxType type) {
    unsigned size = ptx_type_size(type);
    PtxOperand operand = {.kind = PTX_OPERAND_IMMEDIATE, .type = type};
    if (term->kind == TERM_INTEGER && type == PTX_PRED)
        operand.bits = term->bits != 0;
    else if (term->kind == TERM_INTEGER && (ptx_type_is_bits(type) || ptx_type_is_integer(type)))
        operand.bits = term->bits & UINT64_MAX >> (64 - 8 * size);
    else if (term->kind != TERM_INTEGER &&
             (type == PTX_F32 || type == PTX_F64 || type == (term->kind == TERM_SINGLE ? PTX_B32 : PTX_B64)))
        operand.bits = ptx_term_float_bits(term, size);
    else if (type == PTX_F32 || type == PTX_F64)
        ptx_fail(r, term->span, "'%s' needs a floating-point constant here, such as 1.0 or 0f3F800000", in->name);
    else
        ptx_fail(r, term->span, "'%s' needs a .%s here, and this constant cannot be one", in->name,
                 ptx_type_name(type));
    return operand;
}

static PtxOperand special_operand(Reader *r, const PtxInstruction *in, const Term *term, const Special *special,
                                  PtxType type, unsigned allow) {
    unsigned size = ptx_type_size(type);
    if (!(allow & ALLOW_SPECIAL) || term->span.length != term->name.length)
        ptx_fail(r, term->span, "'%s' cannot use the special register '%s'; move it into a register first", in->name,
                 special->name);
    if (ptx_type_is_float(type) || size > special->size || (size < special->min_size && !(allow & ALLOW_WIDER)))
        ptx_fail(r, term->span, "'%s' is a .u%d, but '%s' needs a .%s here", special->name, special->size * 8, in->name,
                 ptx_type_name(type));
    return (PtxOperand){.kind = PTX_OPERAND_SPECIAL, .type = type, .special = special->special};
}

/* A name that no scope declares: an element of a vector register, a special register, or a mistake. */
static PtxOperand undeclared_operand(Reader *r, const PtxInstruction *in, const Term *term, PtxType type,
                                     unsigned allow) {
    const char *text = r->text + term->name.offset;
    for (const Special *special = specials; special < specials + COUNT_OF(specials); special++)
        if (ptx_spells(r, term->name, special->name))
            return special_operand(r, in, term, special, type, allow);

    static const char elements[] = "xyzwrgba";
    PtxSpan base = term->name;
    if (base.length > 2 && text[base.length - 2] == '.') {
        base.length -= 2;
        Symbol *vector = ptx_look_up(r, base);
        const char *letter = strchr(elements, text[base.length + 1]);
        uint32_t element = letter ? (uint32_t)(letter - elements) % 4 : UINT32_MAX;
        if (vector && vector->kind == SYMBOL_REGISTER && vector->vector > 1 && element < vector->vector)
            return register_operand(r, in, term, vector, element, type, allow);
    }
    const char *name = ptx_spell(r, term->name);
    for (size_t i = 0; i < COUNT_OF(missing_specials); i++)
        if (strncmp(name, missing_specials[i], strlen(missing_specials[i])) == 0)
            return refuse(r, term, type, "clusters, counters and the driver's own registers");
    ptx_fail(r, term->name, "undeclared %s '%s'", name[0] == '%' ? "register" : "name", name);
}

/* `name+offset` or `name[index]`, where `name` is a variable. */
static PtxOperand variable_operand(Reader *r, const Term *term, Symbol *symbol, PtxType type) {
    const PtxVariable *variable = symbol->variable;
    uint64_t offset = term->bits;
    if (term->kind == TERM_ELEMENT) {
        Term index = ptx_term_unwrap(term->items.items[0]);
        if (index.kind != TERM_INTEGER)
            return refuse(r, term, type, "a register as an array's index");
        offset = index.bits * ptx_type_size(variable->type);
    }
    if (variable->space == PTX_SPACE_SHARED && !variable->is_extern && symbol->user != r->function)
        r->shared_bytes += variable->size;
    symbol->user = r->function;
    return (PtxOperand){.kind = PTX_OPERAND_VARIABLE, .type = type, .variable = variable, .offset = (int64_t)offset};
}

static PtxOperand symbol_operand(Reader *r, const PtxInstruction *in, const Term *term, Symbol *symbol, PtxType type) {
    const char *name = ptx_spell(r, term->name);
    const PtxVariable *variable = symbol->variable;
    bool is_global = variable && variable->space == PTX_SPACE_GLOBAL;
    if (ptx_type_is_float(type) || ptx_type_size(type) < (is_global ? 8 : 2) || term->is_negated)
        ptx_fail(r, term->span, "the address of '%s' is not a .%s", name, ptx_type_name(type));
    if (symbol->kind == SYMBOL_FUNCTION && in->opcode == PTX_OP_MOV && term->span.length == term->name.length) {
        ptx_use_function(symbol->function, term->name);
        symbol->function->public.is_address_taken = true;
        return (PtxOperand){.kind = PTX_OPERAND_FUNCTION, .type = type, .function = &symbol->function->public};
    }
    if (!variable)
        ptx_fail(r, term->span, "'%s' cannot take the address of '%s'", in->name, name);
    if (variable->space == PTX_SPACE_PARAM && !variable->is_parameter)
        ptx_fail(r, term->span, "'%s' only carries a call's value, and has no address", name);
    if (in->opcode == PTX_OP_CVTA && variable->space != in->space)
        ptx_fail(r, term->span, "'%s' is in .%s, which does not match '%s'", name, ptx_space_name(variable->space),
                 in->name);
    return variable_operand(r, term, symbol, type);
}

static PtxOperand named_operand(Reader *r, const PtxInstruction *in, const Term *term, PtxType type, unsigned allow) {
    if (ptx_spells(r, term->span, "_")) {
        if (!(allow & ALLOW_SINK))
            ptx_fail(r, term->span, "'%s' cannot take '_' here", in->name);
        return (PtxOperand){.kind = PTX_OPERAND_SINK, .type = type};
    }
    if (term->is_generic || term->mask)
        ptx_fail(r, term->span, "this form belongs only in an initial value");
    Symbol *symbol = ptx_look_up(r, term->name);
    if (term->kind == TERM_ELEMENT && (!symbol || symbol->kind != SYMBOL_VARIABLE))
        ptx_fail(r, term->name, "'%s' is not an array", ptx_spell(r, term->name));
    if (!symbol)
        return undeclared_operand(r, in, term, type, allow);
    if (symbol->kind == SYMBOL_OPAQUE)
        return refuse(r, term, type, "texture and surface references");
    if (symbol->kind == SYMBOL_REGISTER && symbol->vector == 1)
        return register_operand(r, in, term, symbol, 0, type, allow);
    if (symbol->kind == SYMBOL_REGISTER || !(allow & ALLOW_SYMBOL))
        ptx_fail(r, term->span, "'%s' needs a .%s register here, and '%s' is not one", in->name, ptx_type_name(type),
                 ptx_spell(r, term->name));
    return symbol_operand(r, in, term, symbol, type);
}

PtxOperand ptx_scalar(Reader *r, const PtxInstruction *in, const Term *term, PtxType type, unsigned allow) {
    switch (term->kind) {
    case TERM_NAME:
    case TERM_ELEMENT: return named_operand(r, in, term, type, allow);
    case TERM_INTEGER:
    case TERM_DOUBLE:
    case TERM_SINGLE:
        if (!(allow & ALLOW_CONSTANT))
            ptx_fail(r, term->span, "'%s' needs a register here, not a constant", in->name);
        return constant_operand(r, in, term, type);
    case TERM_VECTOR:
    case TERM_LIST:
        if (term->items.count == 1)
            return ptx_scalar(r, in, &term->items.items[0], type, allow);
        break;
    case TERM_ADDRESS:
    case TERM_PAIR:
    case TERM_OTHER: break;
    }
    ptx_fail(r, term->span, "'%s' needs a register%s here", in->name, allow & ALLOW_CONSTANT ? " or a constant" : "");
}

uint32_t ptx_vector_length(Reader *r, const Term *term) {
    if (term->kind == TERM_VECTOR)
        return (uint32_t)term->items.count;
    const Symbol *symbol = ptx_plain_symbol(r, term);
    return symbol && symbol->kind == SYMBOL_REGISTER ? symbol->vector : 1;
}

PtxOperand ptx_vector(Reader *r, const PtxInstruction *in, const Term *term, PtxType type, uint32_t length,
                      unsigned allow) {
    if (ptx_vector_length(r, term) != length)
        ptx_fail(r, term->span, "'%s' needs a vector of %u here", in->name, length);
    PtxOperand *elements, vector = ptx_compound(r, PTX_OPERAND_VECTOR, type, length, &elements);
    unsigned register_size = 0;
    for (uint32_t i = 0; i < length; i++) {
        if (term->kind == TERM_VECTOR || length == 1)
            elements[i] = ptx_scalar(r, in, length == 1 ? term : &term->items.items[i], type, allow);
        else
            elements[i] = register_operand(r, in, term, ptx_plain_symbol(r, term), i, type, allow);
        if (elements[i].kind != PTX_OPERAND_REGISTER)
            continue;
        unsigned size = ptx_type_size(r->registers.items[elements[i].reg].type);
        if (register_size && size != register_size)
            ptx_fail(r, term->span, "the registers of a vector must all have the same size");
        register_size = size;
    }
    return vector;
}

static void check_variable_access(Reader *r, const PtxInstruction *in, const Term *base, const Symbol *symbol) {
    const PtxVariable *variable = symbol->variable;
    bool is_atomic = ptx_is_atomic_opcode(in->opcode);
    bool may_be_generic = variable->space == PTX_SPACE_GLOBAL || variable->space == PTX_SPACE_SHARED ||
                          (variable->space == PTX_SPACE_LOCAL && !is_atomic);
    if (in->space != variable->space && (in->space != PTX_SPACE_GENERIC || !may_be_generic))
        ptx_fail(r, base->name, "'%s' is in .%s, which does not match '%s'", variable->name,
                 ptx_space_name(variable->space), in->name);
    if (variable->space == PTX_SPACE_PARAM && !variable->is_parameter && in->guard)
        ptx_fail(r, base->name, "an access to '%s', which carries a call's value, cannot have a guard", variable->name);
    if (variable->is_parameter && in->opcode == PTX_OP_ST && !symbol->is_result)
        ptx_fail(r, base->name, "the parameter '%s' cannot be written", variable->name);
    if (variable->is_parameter && in->opcode == PTX_OP_LD && symbol->is_result)
        ptx_fail(r, base->name, "the result '%s' cannot be read", variable->name);
}

static PtxOperand address_register(Reader *r, const PtxInstruction *in, const Term *base, Symbol *reg) {
    if (in->opcode == PTX_OP_ST && in->space == PTX_SPACE_PARAM)
        ptx_fail(r, base->name, "'%s' needs the name of a .param variable, not a register", in->name);
    bool needs_64_bits = in->space == PTX_SPACE_GENERIC || in->space == PTX_SPACE_GLOBAL;
    unsigned size = ptx_type_size(reg->type);
    if (reg->vector > 1 || ptx_type_is_float(reg->type) || size > 8 || size < (needs_64_bits ? 8 : 2))
        ptx_fail(r, base->name, "'%s' is a .%s register, but '%s' needs %s address", ptx_spell(r, base->name),
                 ptx_type_name(reg->type), in->name, needs_64_bits ? "a 64-bit integer" : "an integer");
    return (PtxOperand){.kind = PTX_OPERAND_REGISTER, .type = reg->type, .reg = ptx_register_index(r, reg)};
}

PtxOperand ptx_address(Reader *r, const PtxInstruction *in, const Term *term) {
    if (term->kind != TERM_ELEMENT && (term->kind != TERM_ADDRESS || term->items.count != 1))
        ptx_fail(r, term->span, "'%s' needs an address here, such as '[%%rd1+4]'", in->name);
    const Term *base = term->kind == TERM_ELEMENT ? term : &term->items.items[0];
    PtxOperand *element, address = ptx_compound(r, PTX_OPERAND_ADDRESS, in->type, 1, &element);
    if (base->kind == TERM_INTEGER) {
        if (in->space != PTX_SPACE_LOCAL)
            ptx_fail(r, base->span, "only a .local address can be a constant");
        *element = constant_operand(r, in, base, PTX_U64);
        return address;
    }
    if ((base->kind != TERM_NAME && base != term) || base->is_negated || base->is_generic || base->mask)
        ptx_fail(r, base->span, "an address is a register or a variable, plus a constant");
    Symbol *symbol = ptx_look_up(r, base->name);
    if (symbol && symbol->kind == SYMBOL_VARIABLE) {
        check_variable_access(r, in, base, symbol);
        *element = variable_operand(r, base, symbol, PTX_U64);
        address.offset = element->offset;
        element->offset = 0;
    } else if (symbol && symbol->kind == SYMBOL_REGISTER && base != term) {
        *element = address_register(r, in, base, symbol);
        address.offset = (int64_t)base->bits;
    } else {
        *element = named_operand(r, in, base, PTX_U64, 0);
    }
    return address;
}
