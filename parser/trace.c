/* A line for each step, with the height of the stack before it:
 *
 *       7 shift  NUMBER '2'  <3:14>
 *       8 reduce primary -> NUMBER
 */
#include "parser/trace.h"

/* The parse of a class starts one for each of its members, and those are indented. */
static void start_line(Parser *p, const char *step) {
    text_printf(p->unit->trace, "%*s%3zu %-6s ", 4 * (int)p->record_depth, "", p->traced_height, step);
}

void trace_shift(Parser *p, const char *symbol, Span span) {
    Text *out = p->unit->trace;
    start_line(p, "shift");
    const char *text = source_text(p->c, span);
    bool is_one_line = !strchr(text, '\n');
    if (strcmp(symbol, text) == 0)
        text_printf(out, "'%s'", text);
    else if (*text && is_one_line)
        text_printf(out, "%s '%s'", symbol, text);
    else
        text_add(out, symbol);
    Location at = source_locate(p->c, span);
    text_printf(out, "  <%u:%u>\n", at.line, at.column);
}

void trace_reduce(Parser *p, const char *symbol, const char *parts) {
    start_line(p, "reduce");
    text_printf(p->unit->trace, "%s ->%s\n", symbol, *parts ? parts : " %empty");
}
