/* Matching a mnemonic, such as `add.rn.f32`, against the forms of its instruction, and explaining a mismatch. */
#include "ptx/instructions/forms.h"

#include "support/text.h"

#include <string.h>

/* One group of a form's modifiers: `a|b`, or `[a|b]` if it may be left out. */
typedef struct {
    const char *choices;
    size_t length;
    bool is_optional;
} Group;

static bool next_group(const char **pattern, Group *group) {
    *pattern += strspn(*pattern, " ");
    size_t length = strcspn(*pattern, " ");
    size_t bracket = **pattern == '[';
    *group = (Group){.choices = *pattern + bracket, .length = length - 2 * bracket, .is_optional = bracket};
    *pattern += length;
    return length > 0;
}

static Words split(Reader *r, PtxSpan span) {
    char *whole = arena_alloc(r->arena, span.length + 1), *end = whole;
    for (uint32_t i = 0; i < span.length; i++)
        if (r->text[span.offset + i] > ' ')
            *end++ = r->text[span.offset + i];

    char *rest, *name = strtok_r(arena_strdup(&r->scratch, whole), ".", &rest);
    Words w = {.span = span, .whole = whole, .name = name, .missing = ptx_missing_instruction(name)};
    for (char *word; !w.missing && (word = strtok_r(NULL, ".", &rest));) {
        if (w.type_count + w.modifier_count == PTX_MAX_WORDS)
            ptx_fail(r, span, "too many modifiers on '%s'", name);
        w.missing = ptx_missing_modifier(name, word);
        PtxType type = ptx_type_named(word, strlen(word));
        if (type)
            w.types[w.type_count++] = type;
        else
            w.modifiers[w.modifier_count++] = word;
    }
    return w;
}

static bool is_named(const Form *form, const Words *w) {
    return form->name[0] == w->name[0] && strcmp(form->name, w->name) == 0;
}

static bool types_fit(const Form *form, const Words *w) {
    if (form->types == SEVERAL_TYPES)
        return w->type_count > 1;
    size_t count = (size_t)(form->types != 0) + (form->source_types != 0);
    return w->type_count == count && (count < 1 || form->types & TYPE_BIT(w->types[0])) &&
           (count < 2 || form->source_types & TYPE_BIT(w->types[1]));
}

/* Whether each modifier has a group of its own. `*unfilled` becomes the first required group with none, if any. */
static bool modifiers_fit(const Form *form, const Words *w, Group *unfilled) {
    size_t placed = 0;
    *unfilled = (Group){0};
    Group group;
    for (const char *pattern = form->modifiers; next_group(&pattern, &group);) {
        bool is_filled = false;
        for (size_t i = 0; i < w->modifier_count && !is_filled; i++)
            is_filled = ptx_among(w->modifiers[i], group.choices, group.length);
        placed += is_filled;
        if (!is_filled && !group.is_optional && !unfilled->choices)
            *unfilled = group;
    }
    return placed == w->modifier_count;
}

static bool allows(const Form *form, const char *modifier) {
    Group group;
    for (const char *pattern = form->modifiers; next_group(&pattern, &group);)
        if (ptx_among(modifier, group.choices, group.length))
            return true;
    return false;
}

static void explain_name(Reader *r, const Words *w) {
    Suggestion suggestion = {.written = w->name};
    for (const Form *form = ptx_forms; form < ptx_forms + ptx_form_count; form++) {
        if (is_named(form, w))
            return;
        text_suggest(&suggestion, form->name);
    }
    if (suggestion.best)
        ptx_fail(r, w->span, "unknown instruction '%s'; did you mean '%s'?", w->name, suggestion.best);
    ptx_fail(r, w->span, "unknown instruction '%s'", w->name);
}

static void explain_types(Reader *r, const Words *w) {
    uint32_t types = 0;
    bool takes_two = false;
    for (const Form *form = ptx_forms; form < ptx_forms + ptx_form_count; form++) {
        if (!is_named(form, w))
            continue;
        if (types_fit(form, w))
            return;
        types |= form->types;
        takes_two = form->source_types != 0;
    }
    if (types == SEVERAL_TYPES)
        ptx_fail(r, w->span, "the types of '%s' are not complete", w->whole);
    if (!types)
        ptx_fail(r, w->span, "'%s' takes no type", w->name);
    if (takes_two && w->type_count == 2)
        ptx_fail(r, w->span, "'%s' does not take the types .%s.%s", w->name, ptx_type_name(w->types[0]),
                 ptx_type_name(w->types[1]));
    if (takes_two)
        ptx_fail(r, w->span, "'%s' needs two types", w->name);
    Text list = {.arena = &r->scratch};
    for (PtxType type = PTX_PRED; type < PTX_TYPE_COUNT; type++)
        if (types & TYPE_BIT(type))
            text_printf(&list, " .%s", ptx_type_name(type));
    ptx_fail(r, w->span, "'%s' needs one type out of%s", w->name, text_string(&list));
}

static _Noreturn void explain_modifiers(Reader *r, const Words *w) {
    for (size_t i = 0; i < w->modifier_count; i++) {
        bool is_allowed = false;
        for (const Form *form = ptx_forms; form < ptx_forms + ptx_form_count && !is_allowed; form++)
            is_allowed = is_named(form, w) && types_fit(form, w) && allows(form, w->modifiers[i]);
        if (!is_allowed)
            ptx_fail(r, w->span, "'.%s' does not apply in '%s'", w->modifiers[i], w->whole);
    }
    for (const Form *form = ptx_forms; form < ptx_forms + ptx_form_count; form++) {
        Group unfilled;
        if (!is_named(form, w) || !types_fit(form, w) || !modifiers_fit(form, w, &unfilled))
            continue;
        Text list = {.arena = &r->scratch};
        for (const char *c = unfilled.choices; c < unfilled.choices + unfilled.length; c++)
            text_printf(&list, *c == '|' ? " or ." : "%c", *c);
        ptx_fail(r, w->span, "'%s' needs .%s", w->whole, text_string(&list));
    }
    ptx_fail(r, w->span, "the modifiers of '%s' cannot be combined", w->whole);
}

static _Noreturn void explain(Reader *r, const Words *w) {
    explain_name(r, w);
    for (size_t i = 0; i < w->modifier_count; i++)
        if (!ptx_find_modifier(w->name, w->modifiers[i]))
            ptx_fail(r, w->span, "unknown modifier '.%s' in '%s'", w->modifiers[i], w->whole);
    explain_types(r, w);
    explain_modifiers(r, w);
}

static void apply(PtxInstruction *in, const Modifier *modifier) {
    switch (modifier->field) {
    case FIELD_NONE: break;
    case FIELD_FLAG: in->flags |= modifier->value; break;
    case FIELD_MODE: in->mode = modifier->value; break;
    case FIELD_ROUNDING: in->rounding = modifier->value; break;
    case FIELD_COMPARE: in->compare = modifier->value; break;
    case FIELD_COMBINE: in->combine = modifier->value; break;
    case FIELD_SPACE: in->space = modifier->value; break;
    case FIELD_ORDER: in->order = modifier->value; break;
    case FIELD_SCOPE: in->scope = modifier->value; break;
    case FIELD_VECTOR: in->vector = modifier->value; break;
    }
}

/* Whether every value of the integer type `from` is one of `to`. */
static bool includes(PtxType to, PtxType from) {
    if (ptx_type_is_signed(to) == ptx_type_is_signed(from))
        return ptx_type_size(to) >= ptx_type_size(from);
    return ptx_type_is_signed(to) && ptx_type_size(to) > ptx_type_size(from);
}

/* The few rules that do not fit in the table. */
static void check_exceptions(Reader *r, const PtxInstruction *in, PtxSpan span) {
    const PtxModule *module = r->module;
    if (ptx_is_double_access(in) && (module->target < 100 || in->opcode == PTX_OP_MOV ||
                                     (in->space != PTX_SPACE_GLOBAL && in->space != PTX_SPACE_GENERIC)))
        ptx_fail(r, span, "'%s' moves more than 128 bits, as only a global 'ld' or 'st' does, from sm_100 on",
                 in->name);
    if (ptx_is_double_access(in))
        ptx_require(r, span, in->name, 100, 88);
    if ((in->opcode == PTX_OP_SHFL || in->opcode == PTX_OP_VOTE) && !(in->flags & PTX_FLAG_SYNC) &&
        module->target >= 70 && module->version >= 64)
        ptx_fail(r, span, "'%s' needs .sync from sm_70 on", in->name);
    if (ptx_is_atomic_opcode(in->opcode) && in->scope)
        ptx_require(r, span, in->name, 60, 50);
    if (in->opcode == PTX_OP_CVT && in->flags & PTX_FLAG_SAT && ptx_type_is_integer(in->type) &&
        ptx_type_is_integer(in->source_type) && includes(in->type, in->source_type))
        ptx_fail(r, span, "'.sat' does not apply in '%s', which cannot overflow", in->name);
}

static void decode(Reader *r, const Words *w, Mnemonic *m) {
    for (const Form *form = ptx_forms; form < ptx_forms + ptx_form_count; form++) {
        Group unfilled;
        if (!is_named(form, w) || !types_fit(form, w) || !modifiers_fit(form, w, &unfilled) || unfilled.choices)
            continue;
        if (!m->forms[0])
            m->forms[0] = form;
        else if (ptx_operand_count(form) != ptx_operand_count(m->forms[0]))
            m->forms[1] = form;
    }
    if (!m->forms[0])
        explain(r, w);

    PtxInstruction *in = &m->instruction;
    in->opcode = m->forms[0]->opcode;
    in->type = w->types[0];
    in->source_type = w->types[1];
    ptx_require(r, w->span, w->whole, m->forms[0]->target, m->forms[0]->version);
    for (size_t i = 0; i < w->modifier_count; i++) {
        const Modifier *modifier = ptx_find_modifier(w->name, w->modifiers[i]);
        ptx_require(r, w->span, w->whole, modifier->target, modifier->version);
        apply(in, modifier);
    }
    if (in->opcode == PTX_OP_BAR && strcmp(w->name, "bar") == 0)
        in->flags |= PTX_FLAG_ALIGNED;
    if (strcmp(w->name, "membar") == 0)
        in->order = PTX_ORDER_SC;
    if (in->opcode == PTX_OP_CP_ASYNC) // it names two spaces
        in->space = PTX_SPACE_SHARED;
    if (in->opcode == PTX_OP_MMA || in->opcode == PTX_OP_WMMA_LOAD || in->opcode == PTX_OP_WMMA_STORE)
        ptx_decode_product(r, w, m);
    check_exceptions(r, in, w->span);
}

const Mnemonic *ptx_decode_mnemonic(Reader *r, PtxSpan span) {
    Mnemonic *m = map_get_bytes(&r->mnemonics, r->text + span.offset, span.length);
    if (m)
        return m;
    Words words = split(r, span);
    m = arena_alloc(&r->scratch, sizeof *m);
    m->instruction = (PtxInstruction){.opcode = PTX_OP_UNSUPPORTED, .name = words.whole, .vector = 1};
    m->missing = words.missing;
    if (!m->missing)
        decode(r, &words, m);
    map_put_bytes(&r->scratch, &r->mnemonics, r->text + span.offset, span.length, m);
    return m;
}
