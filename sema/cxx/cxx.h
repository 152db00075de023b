/* The one door from C to C++.
 *
 * The rest of sema is a C compiler, and includes no other header of sema/cxx/ (tests/project/layers.py sees to that).
 * It comes here only when a record, an enum, an overload set or a template is involved, and each caller makes that
 * test itself. So on a first reading, take every call with one of the prefixes below as "here C++ would step in", and
 * read on: a kernel such as samples/vecadd.mcu runs none of them. */
#ifndef MINICU_SEMA_CXX_CXX_H
#define MINICU_SEMA_CXX_CXX_H

#include "sema/cxx/class.h"    // class_*: bases, constructors, copies, virtual functions and access
#include "sema/cxx/deduce.h"   // deduce_*: what `auto` and a template's parameters stand for
#include "sema/cxx/lambda.h"   // lambda_*: closures, and what they capture
#include "sema/cxx/object.h"   // object_*: destructors at the ends of scopes, `new` and `delete`
#include "sema/cxx/overload.h" // overload_*: choosing among functions and operators of one name
#include "sema/cxx/template.h" // template_* and pack_*: declaring and instantiating templates

#endif
