/* Pictures of the IR on its way through the passes, as plain data, for --emit=html and --emit=cfg-dot. */
#ifndef MINICU_CODEGEN_LISTING_H
#define MINICU_CODEGEN_LISTING_H

#include "support/source.h"

/* A line of IR, without its metadata. A value keeps its name from one listing to the next. */
typedef struct ListedLine {
    const char *text;
    Location location; // zeroed if it has none
} ListedLine;

enum { NO_BLOCK = -1 };

typedef struct ListedBlock {
    const char *name;
    size_t first_line, line_count; // its instructions, among the listing's lines
    VEC(int) successors;           // blocks are named by their place in their function
    int dominator;                 // the immediate one, or NO_BLOCK
    int loop_header;               // of the innermost loop that holds it, or NO_BLOCK
} ListedBlock;

typedef struct ListedFunction {
    const char *name;
    VEC(ListedBlock) blocks; // those that can be reached, in reverse postorder
} ListedFunction;

typedef struct Listing {
    const char *pass;     // that it follows; NULL for the IR as it was lowered or read
    const char *sentence; // what that pass does
    VEC(ListedLine) lines;
    VEC(ListedFunction) functions;
} Listing;

typedef VEC(Listing) ListingVec;

/* For codegen itself: adds a listing of the module as it stands, if its caller has asked for them. */
struct Generator;
void listing_record(struct Generator *g, const char *pass, const char *sentence);

#endif
