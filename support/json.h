/* Writing JSON strings, for the compiler, which writes a little JSON and reads none. */
#ifndef MINICU_SUPPORT_JSON_H
#define MINICU_SUPPORT_JSON_H

#include "support/text.h"

/* Adds `string` in quotes, in printable ASCII alone. A byte that is not part of valid UTF-8 becomes U+FFFD. */
void json_add_string(Text *out, const char *string);

#endif
