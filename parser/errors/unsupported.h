/* What CUDA has and minicu lacks, by name. Whoever meets a name that nothing declares asks here, so that the user
 * reads "X is not supported" and not "X is undeclared". Constructs that have no name are recognised in refuse.c. */
#ifndef MINICU_PARSER_ERRORS_UNSUPPORTED_H
#define MINICU_PARSER_ERRORS_UNSUPPORTED_H

#include "support/arena.h"

/* For a function, variable or type of device code, a whole message that says "... is not supported" and, where there
 * is one, what to write instead. NULL for any other name. */
const char *unsupported_name(Arena *arena, const char *name);

/* The same for host code. The message quotes `written`, which may say more than `name`: "thrust::sort". */
const char *unsupported_host_name(Arena *arena, const char *name, const char *written);

/* If `name` is of a library that minicu has in part, a name that the library's header declares; or NULL. */
const char *unsupported_witness(const char *name);

/* Whether `name` is the namespace of one of CUDA's libraries. */
bool unsupported_is_namespace(const char *name);

/* Whether a type that only an unread header declares may be a typedef of one that device code has, as `pid_t` is of
 * `int`. If not, it is a class or a class template. `name` is the last part of its name. */
bool unsupported_may_be_typedef(const char *name, bool is_in_std);

/* Whether ignoring this attribute, given without its underscores, would change what a program means. */
bool unsupported_is_attribute(const char *name);

#endif
