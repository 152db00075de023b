/* Scopes and what they declare. Labels alone may be used before they are defined, so a jump waits for the end of
 * its scope, and if no label there has its name, for the end of the next. */
#include "ptx/reader.h"

#include <string.h>

enum { MAX_RANGE_DIGITS = 10 };

static Map *table_of(Reader *r, SymbolKind kind) {
    return kind == SYMBOL_RANGE ? &r->ranges : &r->names;
}

static Symbol *find(const Reader *r, const Map *table, PtxSpan name) {
    return map_get_bytes(table, r->text + name.offset, name.length);
}

static void bind(Reader *r, Map *table, PtxSpan name, Symbol *symbol) {
    map_put_bytes(&r->scratch, table, r->text + name.offset, name.length, symbol);
}

/* The innermost range that has `name`, as `%r<100>` has %r7. */
static Symbol *find_range(const Reader *r, PtxSpan name) {
    const char *text = r->text + name.offset;
    uint64_t number = 0, scale = 1;
    PtxSpan prefix = name;
    for (; prefix.length > 0 && text[prefix.length - 1] >= '0' && text[prefix.length - 1] <= '9'; scale *= 10) {
        if (name.length - prefix.length == MAX_RANGE_DIGITS)
            return NULL;
        number += scale * (uint64_t)(text[--prefix.length] - '0');
    }
    Symbol *range = prefix.length < name.length ? find(r, &r->ranges, prefix) : NULL;
    while (range && number >= range->count)
        range = range->hidden;
    return range;
}

/* A range's registers are made on first use, so `%r<1000000>` costs nothing. */
static Symbol *member_of(Reader *r, Symbol *range, PtxSpan name) {
    PtxSpan number = {.offset = name.offset + range->name.length, .length = name.length - range->name.length};
    for (; number.length > 1 && r->text[number.offset] == '0'; number.length--) // %r07 is %r7
        number.offset++;
    Symbol *member = find(r, &range->members, number);
    if (!member) {
        member = arena_alloc(&r->scratch, sizeof *member);
        *member = (Symbol){
            .kind = SYMBOL_REGISTER, .name = name, .depth = range->depth, .type = range->type, .vector = range->vector};
        bind(r, &range->members, number, member);
    }
    return member;
}

Symbol *ptx_look_up(Reader *r, PtxSpan name) {
    Symbol *symbol = find(r, &r->names, name), *range = find_range(r, name);
    return range && (!symbol || symbol->depth < range->depth) ? member_of(r, range, name) : symbol;
}

Symbol *ptx_declare(Reader *r, SymbolKind kind, PtxSpan name) {
    ptx_check_memory(r, name);
    if (memchr(r->text + name.offset, '.', name.length) || ptx_spells(r, name, "_") || ptx_spells(r, name, "$") ||
        ptx_spells(r, name, "WARP_SZ"))
        ptx_fail(r, name, "'%s' cannot be a name", ptx_spell(r, name));
    Map *table = table_of(r, kind);
    const Symbol *earlier = kind == SYMBOL_RANGE ? find(r, table, name) : ptx_look_up(r, name);
    if (earlier && earlier->depth == r->scopes.count)
        ptx_fail(r, name, "'%s' is already declared in this scope", ptx_spell(r, name));

    Symbol *symbol = arena_alloc(&r->scratch, sizeof *symbol);
    *symbol = (Symbol){.kind = kind, .name = name, .depth = (uint32_t)r->scopes.count, .hidden = find(r, table, name)};
    bind(r, table, name, symbol);
    VEC_PUSH(&r->scratch, &r->symbols, symbol);
    return symbol;
}

uint32_t ptx_register_index(Reader *r, Symbol *reg) {
    if (!reg->is_listed) {
        reg->is_listed = true;
        reg->index = (uint32_t)r->registers.count;
        const char *name = ptx_keep(r, reg->name);
        for (uint32_t i = 0; i < reg->vector; i++)
            VEC_PUSH(&r->scratch, &r->registers, (PtxRegister){.name = name, .type = reg->type});
    }
    return reg->index;
}

void ptx_open_scope(Reader *r) {
    VEC_PUSH(&r->scratch, &r->scopes, (Scope){.first_symbol = r->symbols.count, .first_jump = r->jumps.count});
}

static void resolve_jumps(Reader *r, size_t first) {
    size_t kept = first;
    for (size_t i = first; i < r->jumps.count; i++) {
        Jump jump = r->jumps.items[i];
        const Symbol *label = ptx_look_up(r, jump.name);
        if (label && label->depth == r->scopes.count && label->kind == SYMBOL_LABEL)
            jump.operand->target = label->index;
        else if (r->scopes.count > 1)
            r->jumps.items[kept++] = jump;
        else
            ptx_fail(r, jump.name, label ? "'%s' is not a label" : "undefined label '%s'", ptx_spell(r, jump.name));
    }
    r->jumps.count = kept;
}

void ptx_close_scope(Reader *r) {
    Scope scope = r->scopes.items[r->scopes.count - 1];
    resolve_jumps(r, scope.first_jump);
    while (r->symbols.count > scope.first_symbol) {
        const Symbol *symbol = r->symbols.items[--r->symbols.count];
        bind(r, table_of(r, symbol->kind), symbol->name, symbol->hidden);
    }
    r->scopes.count--;
}

void ptx_add_label(Reader *r, PtxSpan name) {
    ptx_declare(r, SYMBOL_LABEL, name)->index = (uint32_t)r->instructions.count;
}

void ptx_add_hint(Reader *r, PtxSpan string) {
    r->is_next_loop_kept |= ptx_spells(r, string, "\"nounroll\"");
}

void ptx_add_jump(Reader *r, const Term *label, PtxOperand *operand) {
    if (label->kind != TERM_NAME || label->span.length != label->name.length)
        ptx_fail(r, label->span, "expected a label");
    *operand = (PtxOperand){.kind = PTX_OPERAND_LABEL};
    VEC_PUSH(&r->scratch, &r->jumps, (Jump){label->name, operand});
}

void ptx_add_branch_targets(Reader *r, PtxSpan name, TermVec labels) {
    PtxOperand *elements = arena_alloc_array(r->arena, labels.count, sizeof *elements);
    for (size_t i = 0; i < labels.count; i++)
        ptx_add_jump(r, &labels.items[i], &elements[i]);
    ptx_declare(r, SYMBOL_BRANCH_TARGETS, name)->branch_targets =
        (PtxOperand){.kind = PTX_OPERAND_LIST, .count = (uint32_t)labels.count, .elements = elements};
}
