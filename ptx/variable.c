/* Declarations of registers, variables and parameters. */
#include "ptx/reader.h"

enum { MAX_ALIGNMENT = 1 << 23, MAX_VECTOR_BYTES = 16, MAX_CONSTANT_BYTES = 64 << 10, MAX_PARAMETER_BYTES = 1 << 20 };

void ptx_begin_declaration(Reader *r, Linkage linkage, PtxSpace space) {
    r->specifiers = (Specifiers){.linkage = linkage, .space = space, .vector = 1};
}

uint32_t ptx_alignment(Reader *r, PtxSpan literal) {
    uint32_t align = ptx_small_integer(r, literal);
    if (align == 0 || (align & (align - 1)) != 0 || align > MAX_ALIGNMENT)
        ptx_fail(r, literal, "an alignment must be a power of two, up to %d", MAX_ALIGNMENT);
    return align;
}

void ptx_set_attribute(Reader *r, PtxSpan name) {
    if (!ptx_spells(r, name, ".managed"))
        ptx_fail(r, name, "unknown attribute '%s'", ptx_spell(r, name));
    if (r->specifiers.space != PTX_SPACE_GLOBAL)
        ptx_fail(r, name, "only a .global variable can be managed");
    r->specifiers.is_managed = true;
}

void ptx_begin_declarator(Reader *r, PtxSpan name) {
    const Specifiers *s = &r->specifiers;
    if (s->type == PTX_PRED && (s->space != PTX_SPACE_REG || s->vector > 1))
        ptx_fail(r, name, "a predicate must be a single register");
    if (s->vector * ptx_type_size(s->type) > MAX_VECTOR_BYTES)
        ptx_fail(r, name, "a vector cannot be wider than 128 bits");
    r->declarator = (Declarator){.name = name};
}

/* The size of the declarator's type. A first length that is not known yet counts as `unknown_length`. */
static uint64_t size_of(Reader *r, uint64_t unknown_length) {
    const Declarator *d = &r->declarator;
    uint64_t size = r->specifiers.type ? (uint64_t)ptx_type_size(r->specifiers.type) * r->specifiers.vector : 8;
    for (uint32_t i = 0; i < d->rank; i++) {
        uint64_t length = d->lengths[i] ? d->lengths[i] : unknown_length;
        if (__builtin_mul_overflow(size, length, &size) || size > PTX_MAX_VARIABLE)
            ptx_fail_as(r, PTX_ERROR_LIMIT, d->name, "'%s' is larger than 1 TiB", ptx_spell(r, d->name));
    }
    return size;
}

void ptx_add_dimension(Reader *r, PtxSpan span, const Term *length) {
    Declarator *d = &r->declarator;
    Term value = length ? ptx_term_unwrap(*length) : (Term){.kind = TERM_INTEGER};
    if (r->specifiers.space == PTX_SPACE_REG)
        ptx_fail(r, span, "a register cannot be an array; '%s<N>' declares N registers", ptx_spell(r, d->name));
    if (value.kind != TERM_INTEGER || (int64_t)value.bits < 0)
        ptx_fail(r, value.span, "an array's length must be a positive integer");
    if (value.bits == 0 && d->rank > 0)
        ptx_fail(r, span, "only an array's first length may be left out");
    if (d->rank == PTX_MAX_RANK)
        ptx_fail_as(r, PTX_ERROR_LIMIT, span, "an array has more than %d dimensions", PTX_MAX_RANK);
    d->lengths[d->rank++] = value.bits;
    size_of(r, 1);
}

static void check_no_length(Reader *r, const PtxVariable *variable) {
    if (variable->space == PTX_SPACE_PARAM)
        ptx_fail_as(r, PTX_ERROR_UNSUPPORTED, variable->span, "a .param array of no length is not supported");
    if (!variable->is_extern)
        ptx_fail(r, variable->span, "'%s' has no length, and is not .extern", variable->name);
    if (variable->space != PTX_SPACE_SHARED)
        ptx_fail(r, variable->span, "'%s' is declared but never defined", variable->name);
}

static PtxVariable *new_variable(Reader *r) {
    const Specifiers *s = &r->specifiers;
    const Declarator *d = &r->declarator;
    uint32_t natural = s->type ? ptx_type_size(s->type) * s->vector : 8;
    PtxVariable *variable = arena_alloc(r->arena, sizeof *variable);
    *variable = (PtxVariable){
        .name = ptx_keep(r, d->name),
        .span = d->name,
        .space = s->space,
        .type = s->type ? s->type : PTX_B64,
        .size = size_of(r, d->position[0]),
        .align = s->align > natural ? s->align : natural,
        .is_array = d->rank > 0 || s->vector > 1,
        .is_extern = s->linkage == LINKAGE_EXTERN,
        .is_managed = s->is_managed,
        .is_pointer = s->is_pointer,
        .has_initializer = d->has_initializer,
        .initializer = d->size ? arena_copy(r->arena, d->bytes, d->size) : NULL,
        .initializer_size = d->size,
        .relocations = d->relocations.items,
        .relocation_count = (uint32_t)d->relocations.count,
    };
    if (variable->size == 0 && r->mode == PTX_READ_ALL)
        check_no_length(r, variable);
    return variable;
}

void ptx_list_variable(Reader *r, PtxVariable *variable) {
    variable->index = (uint32_t)r->variables.count;
    VEC_PUSH(r->arena, &r->variables, variable);
}

static void check_placement(Reader *r, PtxSpan name) {
    PtxSpace space = r->specifiers.space;
    bool is_per_thread = space == PTX_SPACE_REG || space == PTX_SPACE_LOCAL || space == PTX_SPACE_PARAM;
    if (is_per_thread && !r->function)
        ptx_fail(r, name, "a .%s variable must be declared inside a function", ptx_space_name(space));
    if (r->function && r->specifiers.linkage != LINKAGE_NONE)
        ptx_fail(r, name, "a variable inside a function cannot be .extern, .visible or .weak");
}

static Symbol *declare_register(Reader *r, SymbolKind kind, PtxSpan name) {
    if (!r->specifiers.type)
        ptx_fail(r, name, "a register cannot have an opaque type");
    Symbol *symbol = ptx_declare(r, kind, name);
    symbol->type = r->specifiers.type;
    symbol->vector = r->specifiers.vector;
    return symbol;
}

/* An .extern declaration and a definition may name the same variable. Earlier operands already point at the first. */
static bool merge_with_earlier(Reader *r, PtxVariable *variable) {
    const Symbol *symbol = r->function ? NULL : ptx_look_up(r, variable->span);
    PtxVariable *earlier = symbol && symbol->kind == SYMBOL_VARIABLE ? symbol->variable : NULL;
    if (!earlier || (!earlier->is_extern && !variable->is_extern))
        return false;
    if (earlier->space != variable->space || earlier->type != variable->type ||
        (earlier->size && variable->size && earlier->size != variable->size))
        ptx_fail(r, variable->span, "'%s' was declared differently on line %u", variable->name, earlier->span.line);
    if (!variable->is_extern) {
        variable->index = earlier->index;
        *earlier = *variable;
    }
    return true;
}

void ptx_end_declarator(Reader *r) {
    PtxSpan name = r->declarator.name;
    check_placement(r, name);
    if (r->specifiers.space == PTX_SPACE_REG) {
        declare_register(r, SYMBOL_REGISTER, name);
        return;
    }
    if (!r->specifiers.type) {
        ptx_declare(r, SYMBOL_OPAQUE, name);
        return;
    }
    PtxVariable *variable = new_variable(r);
    if (variable->space == PTX_SPACE_CONST && !variable->is_extern && r->mode == PTX_READ_ALL) {
        r->constant_bytes = align_up(r->constant_bytes, variable->align) + variable->size;
        if (r->constant_bytes > MAX_CONSTANT_BYTES)
            ptx_fail(r, name, "with '%s' the module has %llu bytes of .const data; a GPU has room for %d",
                     variable->name, (unsigned long long)r->constant_bytes, MAX_CONSTANT_BYTES);
    }
    if (merge_with_earlier(r, variable))
        return;
    ptx_declare(r, SYMBOL_VARIABLE, name)->variable = variable;
    ptx_list_variable(r, variable);
    if (r->function) {
        variable->function = &r->function->public;
        VEC_PUSH(r->arena, &r->locals, variable);
    }
}

void ptx_declare_range(Reader *r, PtxSpan name, PtxSpan count) {
    ptx_begin_declarator(r, name);
    check_placement(r, name);
    if (r->specifiers.space != PTX_SPACE_REG && r->mode == PTX_READ_ALL)
        ptx_fail_as(r, PTX_ERROR_UNSUPPORTED, name, "'NAME<N>' is supported only for registers");
    declare_register(r, SYMBOL_RANGE, name)->count = ptx_small_integer(r, count);
}

void ptx_end_parameter(Reader *r) {
    PtxSpan name = r->declarator.name;
    ptx_check_memory(r, name);
    if (r->specifiers.space != PTX_SPACE_PARAM && r->specifiers.space != PTX_SPACE_REG)
        ptx_fail(r, name, "a parameter must be in .param or .reg");
    if (r->specifiers.space == PTX_SPACE_PARAM && r->specifiers.vector > 1)
        ptx_fail(r, name, "a .param cannot be a vector; make it an array");
    if (r->specifiers.vector > 1 && r->mode == PTX_READ_ALL)
        ptx_fail_as(r, PTX_ERROR_UNSUPPORTED, name, "a vector register as a parameter is not supported");
    VariableVec *list = r->signature.in_results ? &r->signature.results : &r->signature.params;
    const PtxVariable *previous = list->count ? list->items[list->count - 1] : NULL;
    PtxVariable *parameter = new_variable(r);
    uint64_t offset = previous ? align_up(previous->offset + previous->size, parameter->align) : 0;
    if (offset + parameter->size > MAX_PARAMETER_BYTES)
        ptx_fail_as(r, PTX_ERROR_LIMIT, name, "the parameters take more than %d bytes", MAX_PARAMETER_BYTES);
    parameter->offset = (uint32_t)offset;
    parameter->is_parameter = true;
    VEC_PUSH(r->arena, list, parameter);
}
