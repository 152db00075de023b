/* Editing a host unit. The tokens themselves never change: an edit is a note beside one, which printing obeys. */
#ifndef MINICU_DRIVER_MINICUC_HOST_REWRITER_EDIT_H
#define MINICU_DRIVER_MINICUC_HOST_REWRITER_EDIT_H

#include "driver/minicuc/host/rewriter/unit.h"

/* `text` is one line. It comes after what was inserted at the same place earlier. */
void edit_insert_before(HostUnit *unit, const Token *token, const char *text);
void edit_insert_after(HostUnit *unit, const Token *token, const char *text);

/* What was inserted around the tokens stays. */
void edit_remove(HostUnit *unit, TokenRange tokens);
void edit_replace(HostUnit *unit, const Token *token, const char *text);

/* The tokens as one line of source, without their edits. */
const char *edit_spell(const HostUnit *unit, TokenRange tokens);

/* Adds the unit's text with its edits. Every token stays on its line. */
void edit_print(const HostUnit *unit, Text *out);

#endif
