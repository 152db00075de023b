/* Reading the stack of open files: directives are obeyed, and the text of conditionals that fail is skipped. */
#include "lexer/literal.h"
#include "lexer/lookalike.h"
#include "lexer/preprocessor/preprocessor.h"

typedef struct Directive {
    const Token *name;
    Span span; // the whole line
    TokenRange operands;
} Directive;

static Input *current_input(Preprocessor *pp) {
    return &pp->inputs.items[pp->inputs.count - 1];
}

void input_push(Preprocessor *pp, uint32_t file, bool is_system) {
    const SourceFile *source = source_file(pp->c, file);
    const char *nul = memchr(source->text, '\0', source->size);
    if (nul) {
        uint32_t offset = (uint32_t)(nul - source->text);
        diag_error(pp->c, (Span){.file = file, .begin = offset, .end = offset},
                   "this is not a text file: it holds a NUL byte");
        pp->out->is_complete = false;
        return;
    }
    Input input = {.file = file, .outer_branches = pp->branches.count, .is_system = is_system};
    input.scanner = scanner_open(pp->c, file);
    input.next = scanner_next(input.scanner);
    VEC_PUSH(&pp->c->arena, &pp->inputs, input);
}

static void pop_input(Preprocessor *pp) {
    for (; pp->branches.count > current_input(pp)->outer_branches; pp->branches.count--)
        diag_error(pp->c, pp->branches.items[pp->branches.count - 1].span, "this conditional has no '#endif'");
    pp->inputs.count--;
}

static Token take(Input *input) {
    Token token = input->next;
    input->next = scanner_next(input->scanner);
    return token;
}

static bool is_beyond_ascii(const Token *token) {
    return token->kind == TOKEN_STRAY && (unsigned char)token->text[0] >= 0x80;
}

/* Reports a character beyond ASCII, once for a run of them. False if the token is to be dropped. */
static bool keep_token(Preprocessor *pp, Input *input, Token *token) {
    if (!is_beyond_ascii(token))
        return true;
    bool is_repaired = lookalike_repair(pp->c, token);
    bool is_utf8 = source_file(pp->c, input->file)->encoding == ENCODING_UTF8;
    if (is_repaired && is_utf8)
        return true;
    while (is_beyond_ascii(&input->next) && !input->next.starts_line && (!is_utf8 || input->next.text == token->text))
        take(input);
    if (!is_repaired) {
        input->next.starts_line |= token->starts_line;
        input->next.follows_space = true;
    }
    return is_repaired;
}

/* ---- Conditionals ---- */

static bool is_live(const Preprocessor *pp) {
    return !pp->branches.count || pp->branches.items[pp->branches.count - 1].is_live;
}

static const Token *macro_name(Preprocessor *pp, const Directive *d) {
    if (d->operands.begin < d->operands.end && token_is_word(d->operands.begin->kind))
        return d->operands.begin;
    diag_error(pp->c, d->span, "expected a macro name after '#%s'", d->name->text);
    return NULL;
}

static bool decide(Preprocessor *pp, const Directive *d) {
    if (token_is(d->name, "if") || token_is(d->name, "elif"))
        return condition_evaluate(pp, d->span, d->operands);
    const Token *name = macro_name(pp, d);
    return name && macro_is_defined(pp, name) == token_is(d->name, "ifdef");
}

static void obey_if(Preprocessor *pp, const Directive *d) {
    Branch branch = {.span = d->span, .is_live = is_live(pp) && decide(pp, d)};
    branch.is_done = branch.is_live || !is_live(pp);
    VEC_PUSH(&pp->c->arena, &pp->branches, branch);
}

static Branch *open_branch(Preprocessor *pp, const Directive *d) {
    if (pp->branches.count > current_input(pp)->outer_branches)
        return &pp->branches.items[pp->branches.count - 1];
    diag_error(pp->c, d->span, "'#%s' has no '#if' before it", d->name->text);
    return NULL;
}

static void obey_else(Preprocessor *pp, const Directive *d) {
    Branch *branch = open_branch(pp, d);
    if (!branch)
        return;
    if (branch->has_else)
        diag_error(pp->c, d->span, "'#%s' cannot follow '#else'", d->name->text);
    branch->has_else = token_is(d->name, "else");
    branch->is_live = !branch->is_done && (branch->has_else || decide(pp, d));
    branch->is_done |= branch->is_live;
}

static void obey_endif(Preprocessor *pp, const Directive *d) {
    if (open_branch(pp, d))
        pp->branches.count--;
}

/* ---- The other directives ---- */

static void obey_define(Preprocessor *pp, const Directive *d) {
    if (macro_name(pp, d))
        macro_define(pp, d->span, d->operands, current_input(pp)->is_system);
}

static void obey_undef(Preprocessor *pp, const Directive *d) {
    const Token *name = macro_name(pp, d);
    if (name)
        map_put(&pp->c->arena, &pp->macros, name->text, NULL);
}

static void obey_include(Preprocessor *pp, const Directive *d) {
    include_header(pp, d->span, d->operands);
}

static void obey_pragma(Preprocessor *pp, const Directive *d) {
    pragma_obey(pp, d->span, d->operands);
}

static void obey_line(Preprocessor *pp, const Directive *d) {
    TokenVec operands = expand_list(pp, d->operands);
    LiteralNumber line = {0};
    Text path = {.arena = &pp->c->arena};
    const char *digits = operands.count ? operands.items[0].text : "";
    while (digits[0] == '0' && digits[1]) // it is decimal all the same
        digits++;
    bool has_path = operands.count > 1;
    if (!*digits || digits[strspn(digits, "0123456789")] || literal_number(&pp->scratch, digits, &line).message ||
        line.integer > INT32_MAX ||
        (has_path && (operands.items[1].kind != TOKEN_STRING || literal_string(operands.items[1].text, &path).message)))
        diag_error(pp->c, d->span, "expected a line number after '#line', and perhaps a file name in quotes");
    else
        source_mark_line(pp->c, source_end_of(d->span), (uint32_t)line.integer, has_path ? text_string(&path) : NULL);
}

static void obey_error(Preprocessor *pp, const Directive *d) {
    diag_error(pp->c, d->span, "%s", source_text(pp->c, d->span));
}

static void obey_warning(Preprocessor *pp, const Directive *d) {
    diag_warning(pp->c, WARNING_CPP, d->span, "%s", source_text(pp->c, d->span));
}

static void ignore(Preprocessor *pp, const Directive *d) {
    (void)pp, (void)d;
}

static void refuse(Preprocessor *pp, const Directive *d) {
    diag_unsupported(pp->c, d->span, "'#%s' is not supported", d->name->text);
}

typedef struct DirectiveRow {
    const char *name;
    void (*obey)(Preprocessor *pp, const Directive *d);
    bool is_conditional; // it counts in skipped text too
    bool holds_prose;    // its operands may be in any script
} DirectiveRow;

static const DirectiveRow directives[] = {
    {.name = "define", .obey = obey_define},
    {.name = "undef", .obey = obey_undef},
    {.name = "include", .obey = obey_include},
    {.name = "if", .obey = obey_if, .is_conditional = true},
    {.name = "ifdef", .obey = obey_if, .is_conditional = true},
    {.name = "ifndef", .obey = obey_if, .is_conditional = true},
    {.name = "elif", .obey = obey_else, .is_conditional = true},
    {.name = "else", .obey = obey_else, .is_conditional = true, .holds_prose = true},
    {.name = "endif", .obey = obey_endif, .is_conditional = true, .holds_prose = true},
    {.name = "pragma", .obey = obey_pragma, .holds_prose = true},
    {.name = "line", .obey = obey_line},
    {.name = "error", .obey = obey_error, .holds_prose = true},
    {.name = "warning", .obey = obey_warning, .holds_prose = true},
    {.name = "ident", .obey = ignore},
    {.name = "include_next", .obey = refuse},
    {.name = "import", .obey = refuse},
};

static const DirectiveRow *find_directive(const Token *name) {
    for (size_t i = 0; i < COUNT_OF(directives); i++)
        if (token_is(name, directives[i].name))
            return &directives[i];
    return NULL;
}

static void report_unknown_directive(Preprocessor *pp, const Token *name) {
    Suggestion suggestion = {.written = name->text};
    for (size_t i = 0; i < COUNT_OF(directives); i++)
        text_suggest(&suggestion, directives[i].name);
    if (suggestion.best)
        diag_error(pp->c, name->span, "unknown directive '#%s'; did you mean '#%s'?", name->text, suggestion.best);
    else
        diag_error(pp->c, name->span, "unknown directive '#%s'", name->text);
    pp->out->is_complete = false; // whatever it should have defined would be reported next
}

static void read_directive(Preprocessor *pp, Input *input, Span hash) {
    if (input->next.starts_line)
        return;
    features_define(pp);
    bool is_marker = input->next.kind == TOKEN_NUMBER; // `# 12 "file"`, as -E writes it
    Token name = is_marker ? (Token){.kind = TOKEN_NAME, .text = "line", .span = hash} : take(input);
    const DirectiveRow *row = find_directive(&name);

    Directive d = {.name = &name, .span = source_join(pp->c, hash, name.span)};
    pp->line.count = 0;
    while (!input->next.starts_line) {
        Token token = take(input);
        d.span.end = token.span.end;
        if (!is_live(pp) || !row || row->holds_prose || keep_token(pp, input, &token))
            VEC_PUSH(&pp->c->arena, &pp->line, token);
    }
    d.operands = token_range(pp->line);

    if (row && (row->is_conditional || is_live(pp)))
        row->obey(pp, &d);
    else if (is_live(pp))
        report_unknown_directive(pp, &name);
}

Token input_next(Preprocessor *pp) {
    while (pp->inputs.count && pp->out->is_complete) {
        Input *input = current_input(pp);
        Token token = take(input);
        if (token.kind == TOKEN_END)
            pop_input(pp);
        else if (token.kind == TOKEN_HASH && token.starts_line)
            read_directive(pp, input, token.span);
        else if (is_live(pp) && keep_token(pp, input, &token))
            return token;
    }
    return (Token){.kind = TOKEN_END, .text = ""};
}
