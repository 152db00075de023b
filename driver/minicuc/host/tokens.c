/* The operations on the tokens of a host unit. */
#include "driver/minicuc/host/tokens.h"

#include <string.h>

HostToken *tokens_at(const HostUnit *unit, size_t index) {
    return &unit->tokens.items[index < unit->tokens.count ? index : unit->tokens.count - 1];
}

bool tokens_is_one_of(const HostUnit *unit, size_t index, const char *spellings) {
    const HostToken *token = tokens_at(unit, index);
    while (*spellings) {
        size_t length = strcspn(spellings, " ");
        if (length == token->length && memcmp(spellings, token->text, length) == 0)
            return true;
        spellings += length + (spellings[length] == ' ');
    }
    return false;
}

bool tokens_is(const HostUnit *unit, size_t index, const char *spelling) {
    const HostToken *token = tokens_at(unit, index);
    return token->length == strlen(spelling) && memcmp(token->text, spelling, token->length) == 0;
}

bool tokens_is_name(const HostUnit *unit, size_t index) {
    return tokens_at(unit, index)->kind == HOST_NAME;
}

bool tokens_is_end(const HostUnit *unit, size_t index) {
    return tokens_at(unit, index)->kind == HOST_END;
}

size_t tokens_skip(const HostUnit *unit, size_t index) {
    size_t partner = tokens_at(unit, index)->partner;
    return (partner > index ? partner : index) + 1;
}

const char *tokens_spell(const HostUnit *unit, size_t begin, size_t end) {
    Text text = {.arena = unit->arena};
    for (size_t i = begin; i < end && !tokens_is_end(unit, i); i++) {
        const HostToken *token = tokens_at(unit, i);
        if (i > begin && token[-1].text + token[-1].length != token->text)
            text_add_char(&text, ' ');
        text_add_bytes(&text, token->text, token->length);
    }
    return text_string(&text);
}

void tokens_insert_before(HostUnit *unit, size_t index, const char *text) {
    HostToken *token = tokens_at(unit, index);
    token->before = arena_printf(unit->arena, "%s %s ", token->before ? token->before : "", text);
}

void tokens_insert_after(HostUnit *unit, size_t index, const char *text) {
    HostToken *token = tokens_at(unit, index);
    token->after = arena_printf(unit->arena, "%s %s ", token->after ? token->after : "", text);
}

void tokens_remove(HostUnit *unit, size_t begin, size_t end) {
    for (size_t i = begin; i < end && !tokens_is_end(unit, i); i++)
        tokens_at(unit, i)->is_removed = true;
}

void tokens_print(const HostUnit *unit, Text *out) {
    const char *printed = unit->text;
    for (size_t i = 0; i < unit->tokens.count; i++) {
        const HostToken *token = &unit->tokens.items[i];
        text_add_bytes(out, printed, (size_t)(token->text - printed));
        if (token->before)
            text_add(out, token->before);
        if (token->is_removed) // blanks keep the lines and columns of what follows
            for (size_t k = 0; k < token->length; k++)
                text_add_char(out, token->text[k] == '\n' ? '\n' : ' ');
        else
            text_add_bytes(out, token->text, token->length);
        if (token->after)
            text_add(out, token->after);
        printed = token->text + token->length;
    }
}
