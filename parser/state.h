/* The parser's state, and how it reports problems. */
#ifndef MINICU_PARSER_STATE_H
#define MINICU_PARSER_STATE_H

#include "parser/names.h"
#include "parser/parser.h"

/* What the members of one name have been so far, in all classes together. */
typedef struct MemberKinds {
    bool has_template, has_type, has_value;
} MemberKinds;

/* What all the pieces of one translation unit share. */
typedef struct Unit {
    Compilation *c;
    bool has_host_code;
    bool is_stopped; // a limit was passed
    NameScope *global_scope;
    Map member_kinds;      // name -> MemberKinds
    unsigned search_count; // for names.c
    Text *trace;           // for trace.c, or NULL
} Unit;

/* Host code may hold anything, and a header may hold much that no kernel uses. So a problem there is not reported. It
 * is left in the tree, for sema to report if device code needs that declaration. */
typedef enum Patience { REPORTS_ALL, DEFERS_UNSUPPORTED, DEFERS_ALL } Patience;

typedef enum BracketRole {
    BRACKET_PLAIN,
    BRACKET_BLOCK,
    BRACKET_HEAD, // the parentheses after `if`, `while`, `switch` or `for`
    BRACKET_TEMPLATE_ARGUMENTS,
    BRACKET_TEMPLATE_PARAMETERS,
    BRACKET_LAUNCH,
} BracketRole;

typedef struct Bracket {
    const Token *open;
    BracketRole role;
    NameScope *qualifier; // the parser's, and its `last_name`, from before template arguments until after them
    const char *last_name;
} Bracket;

typedef struct Parser Parser;

/* The parse of one piece. */
struct Parser {
    Compilation *c;
    Unit *unit;
    const Piece *piece;
    NameScope *scope;
    const char *record_name;   // of the class that the piece is a member of: "" if it has none, NULL outside classes
    NameScope *record_members; // what `this->` looks into, or NULL
    unsigned record_depth;
    Patience patience;
    bool has_lambda; // so far
    bool skips_body; // of a function or a class, which is read as `{}`; or a variable's initializer

    struct grammar_pstate *grammar;
    const Token *at;      // the next token to feed
    int last_symbol;      // what the grammar took last
    size_t traced_height; // how much of its stack the trace has shown
    VEC(Bracket) brackets;
    NameScope *qualifier;      // what the `::` or `.` just fed looks into, or NULL if that is not known
    const char *last_name;     // the last one fed outside template arguments: the `Vec` of `Vec<T, N>`
    bool declares_constructor; // or a deduction guide, which is named after its class too
    bool opens_arguments;      // the name just fed is a template's

    Text string;             // the string literal that is being joined
    NameScope *last_members; // of the class that was defined last, for a typedef of it

    const Token *last_mistake;
    bool is_abandoned;        // nothing more is fed
    AstDecl *deferred;        // the problem that ended the parse, if it was not reported
    const Token *deferred_at; // the token in hand when that problem arose
    AstDecl *result;
};

/* Reports or defers a problem, as the parser's patience says. Returns true if it was reported. */
bool parser_error(Parser *p, Span span, const char *format, ...) PRINTF_LIKE(3, 4);
bool parser_unsupported(Parser *p, Span span, const char *format, ...) PRINTF_LIKE(3, 4);

void parser_stop_at_limit(Parser *p, Span span, const char *what, size_t limit);

/* Parses `p->piece` with the grammar. If that fails, the result is an AST_DECL_ERROR or an AST_DECL_UNSUPPORTED that
 * lists the piece's names. NULL for a lone `;`. */
AstDecl *parser_parse_piece(Parser *p);
/* The same for a function of the host's, but without its body. NULL, with nothing reported, if it cannot be read. */
AstDecl *parser_parse_signature(Parser *p);

/* Sets `is_on_demand`, also within a template or an `extern "C"`. Returns the innermost declaration. */
AstDecl *parser_mark_on_demand(AstDecl *decl);

/* A declaration of `kind` that only lists the names of `piece`, which also enter `scope`. */
AstDecl *parser_list_names(Unit *unit, NameScope *scope, const Piece *piece, AstDeclKind kind);

#endif
