/* The comment `// minicu: allow KIND`, by which an author says that a finding at its line is meant. */
#include "report/report.h"
#include "support/excerpt.h"

#include <ctype.h>
#include <string.h>

static const char *skip_blanks(const char *text) {
    return text + strspn(text, " \t");
}

/* What follows `word` and the blanks after it; NULL if `text` does not start so, or is NULL. */
static const char *after(const char *text, const char *word) {
    return text && strncmp(text, word, strlen(word)) == 0 ? skip_blanks(text + strlen(word)) : NULL;
}

/* `kinds` is a list with commas, which a reason may follow. */
static bool lists(const char *kinds, const char *kind) {
    while (kinds) {
        size_t length = 0;
        while (isalpha((unsigned char)kinds[length]) || kinds[length] == '-')
            length++;
        if (length == strlen(kind) && strncmp(kinds, kind, length) == 0)
            return true;
        kinds = after(skip_blanks(kinds + length), ",");
    }
    return false;
}

static bool line_allows(const char *line, const char *kind) {
    bool is_in_string = false;
    for (const char *at = line; *at && *at != '\n'; at++) {
        if (is_in_string && at[0] == '\\' && at[1] != '\0')
            at++;
        else if (*at == '"' && (is_in_string || at == line || at[-1] != '\''))
            is_in_string = !is_in_string;
        const char *comment = after(at, "//") ? after(at, "//") : after(at, "/*");
        if (!is_in_string && lists(after(after(comment, "minicu:"), "allow"), kind))
            return true;
    }
    return false;
}

static bool source_allows(void *sources, MinicuFindingKind kind, MinicuPlace place) {
    const char *text = report_sources_text(sources, place.file);
    const char *line = text ? excerpt_find_line(text, place.line) : NULL;
    return line && line_allows(line, minicu_finding_kind_name(kind));
}

void report_heed_comments(ReportSources *sources, MinicuContext *context) {
    minicu_on_allow(context, source_allows, sources);
}
