/* Notes edits beside the tokens of a host unit, and prints the result. */
#include "driver/minicuc/host/rewriter/edit.h"

static void append(Arena *arena, const char **inserted, const char *text) {
    *inserted = arena_printf(arena, "%s %s ", *inserted ? *inserted : "", text);
}

void edit_insert_before(HostUnit *unit, const Token *token, const char *text) {
    append(unit->arena, &unit_notes(unit, token)->before, text);
}

void edit_insert_after(HostUnit *unit, const Token *token, const char *text) {
    append(unit->arena, &unit_notes(unit, token)->after, text);
}

void edit_remove(HostUnit *unit, TokenRange tokens) {
    for (const Token *token = tokens.begin; token < tokens.end; token++)
        unit_notes(unit, token)->is_removed = true;
}

void edit_replace(HostUnit *unit, const Token *token, const char *text) {
    unit_notes(unit, token)->is_removed = true;
    edit_insert_after(unit, token, text);
}

const char *edit_spell(const HostUnit *unit, TokenRange tokens) {
    Text text = {.arena = unit->arena};
    for (const Token *token = tokens.begin; token < tokens.end; token++) {
        if (token > tokens.begin && token[-1].span.end != token->span.begin)
            text_add_char(&text, ' ');
        text_add(&text, token->text);
    }
    return text_string(&text);
}

/* Blanks keep the lines and columns of what follows. */
static void add_blanks(Text *out, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++)
        text_add_char(out, text[i] == '\n' ? '\n' : ' ');
}

void edit_print(const HostUnit *unit, Text *out) {
    size_t printed = 0;
    for (const Token *token = unit->tokens.begin; token <= unit->tokens.end; token++) {
        const TokenNotes *notes = unit_notes(unit, token);
        const char *text = unit->text + token->span.begin;
        size_t length = token->span.end - token->span.begin;
        text_add_bytes(out, unit->text + printed, token->span.begin - printed);
        if (notes->before)
            text_add(out, notes->before);
        if (notes->is_removed)
            add_blanks(out, text, length);
        else
            text_add_bytes(out, text, length);
        if (notes->after)
            text_add(out, notes->after);
        printed = token->span.end;
    }
}
