/* Makes the errors of callbacks known.  */

#ifndef FFIPLAN_LUA_REPORT_H
#define FFIPLAN_LUA_REPORT_H

#include "state.h"

/* Writes one line to standard error.  Needs no Lua state.  */
INTERNAL void report_line (const char *problem, const char *detail);

/* A message handler that leaves the error as it is, and keeps its traceback
   for report_error.  */
INTERNAL int report_trace (lua_State *L);

/* Gives the error on top of the stack to the hook, or else to standard error.
   Leaves it there, and raises nothing.  Needs three free slots.  */
INTERNAL void report_error (lua_State *L);

/* ffi.errorhook.  */
INTERNAL int report_set_hook (lua_State *L);

#endif
