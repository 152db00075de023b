/* What a device link does besides joining modules: it finds missing and double definitions, as any linker, and leaves a
 * module that looks as if it came from one file. */
#ifndef MINICU_CODEGEN_INPUT_LINK_H
#define MINICU_CODEGEN_INPUT_LINK_H

#include "codegen/generator.h"

/* While lowering: gives `global` its linkage, and unless that is internal, what messages will call it. */
void link_describe(Generator *g, LLVMValueRef global, Linkage linkage, const char *name, Span span);

/* Before `module` joins `g->module`: reports what both define. A member of an archive gives way instead, since a
 * linker takes only those that it needs. */
void link_check_definitions(Generator *g, LLVMModuleRef module, bool is_from_archive);

/* After the last: drops what no kernel reaches, and reports what is used and has no definition. */
void link_finish(Generator *g);

#endif
