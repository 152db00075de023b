/* Preprocesses a file in silence, and looks at the result. */
#include "driver/minicuc/preview.h"

#include "driver/minicuc/device.h"

static ExitCode preprocess_silently(DeviceUnit *unit, Session *session, const Input *input) {
    device_begin(unit, session, input);
    unit->compilation.diagnostics.is_silent = true;
    return device_preprocess(unit);
}

static bool is_past_limit(const Diagnostics *diagnostics) {
    for (size_t i = 0; i < diagnostics->list.count; i++)
        if (diagnostics->list.items[i].kind == DIAGNOSTIC_LIMIT)
            return true;
    return false;
}

ExitCode preview_check_limits(Session *session, const Input *input) {
    DeviceUnit unit;
    ExitCode code = preprocess_silently(&unit, session, input);
    bool must_speak = is_past_limit(&unit.compilation.diagnostics);
    device_release(&unit);
    if (!must_speak)
        return code;

    device_begin(&unit, session, input);
    device_preprocess(&unit);
    device_release(&unit);
    return EXIT_PROGRAM;
}

static bool has_kernel_template(const TokenVec *tokens) {
    bool in_template_head = false;
    for (size_t i = 0; i < tokens->count; i++) {
        TokenKind kind = tokens->items[i].kind;
        if (kind == TOKEN_TEMPLATE)
            in_template_head = true;
        else if (kind == TOKEN_LBRACE || kind == TOKEN_SEMICOLON)
            in_template_head = false;
        else if (kind == TOKEN_GLOBAL && in_template_head)
            return true;
    }
    return false;
}

static bool has_launch_or_main(const TokenVec *tokens) {
    for (size_t i = 0; i + 1 < tokens->count; i++) {
        const Token *token = &tokens->items[i];
        if (token->kind == TOKEN_SHL && token[1].kind == TOKEN_LESS)
            return true;
        if (token->kind == TOKEN_NAME && strcmp(token->text, "main") == 0)
            return true;
    }
    return false;
}

bool preview_host_may_instantiate(Session *session, const Input *input) {
    DeviceUnit unit;
    bool may_instantiate = false;
    if (preprocess_silently(&unit, session, input) == EXIT_OK) {
        const TokenVec *tokens = &unit.preprocessed->tokens;
        may_instantiate = has_kernel_template(tokens) && has_launch_or_main(tokens);
    }
    device_release(&unit);
    return may_instantiate;
}
