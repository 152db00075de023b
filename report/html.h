/* What the parts of the HTML report share. */
#ifndef RUNTIME_REPORT_HTML_H
#define RUNTIME_REPORT_HTML_H

#include "report/report.h"
#include "runtime/include/minicu_profile.h"
#include "support/map.h"
#include "support/text.h"
#include "support/vec.h"

/* Something to show at a line: a finding, one of its notes, or one kernel's counts. */
typedef struct Mark {
    uint32_t line, order;
    const MinicuFinding *finding;
    size_t finding_index;
    const MinicuNote *note; /* of that finding */
    const MinicuLineProfile *profile;
} Mark;

typedef struct MarkedFile {
    const char *name;
    size_t index;
    VEC(Mark) marks;
} MarkedFile;

typedef struct Page {
    Text out;
    const Report *report;
    const MinicuProfile *profile; /* or NULL */
    Map file_by_name;
    VEC(MarkedFile *) files;
} Page;

/* Adds the user's text so that it stays text, between tags or in a quoted attribute. */
void html_add_text(Page *page, const char *text);
void html_add_bytes(Page *page, const char *bytes, size_t length);

/* Gives `place` a mark, and so its file a listing. Returns the file, or NULL if the place is unknown. */
const MarkedFile *html_mark(Page *page, MinicuPlace place, Mark mark);

/* The same, and adds a link to that line. */
void html_add_link(Page *page, MinicuPlace place, Mark mark);

/* Adds the listing of each marked file. Line 7 of the file with index 0 has the id "f0-7". */
void html_add_sources(Page *page);

/* Adds the trace with its stepper, and the watched accesses. */
void html_add_history(Page *page);

/* page.css and page.js, and stepper.css and stepper.js, embedded by the build. */
extern const unsigned char html_style[], html_script[], html_stepper_style[], html_stepper_script[];

#endif
