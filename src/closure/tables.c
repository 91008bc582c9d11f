/* The tables of trampolines, and the slots that they have not yet given.  */

#include "closure/closure.h"

#if FFIPLAN_NATIVE

static char *newest_table = ffiplan_trampolines;
static size_t trampolines_used;

static ffi_call_plan_closure *
table_slots (const char *table)
{
  return (ffi_call_plan_closure *)((uintptr_t)table + distance_to_closures ());
}

#if FFIPLAN_COPIES_TABLES

static void
unmap_tables (void)
{
  while (newest_table != ffiplan_trampolines)
    {
      char *table = newest_table;
      newest_table = table_slots (table)[TRAMPOLINE_COUNT].code;
      ffiplan_unmap_table (table);
    }
}

static bool
add_table (void)
{
  char *table = ffiplan_copy_table ();
  if (!table)
    return false;
  table_slots (table)[TRAMPOLINE_COUNT].code = newest_table;
  ffiplan_at_unload (UNLOAD_TABLES, unmap_tables);

  /* A child forked between these two only wastes the table.  */
  STORE_RELEASE (newest_table, table);
  STORE_RELEASE (trampolines_used, 0);
  return true;
}

#else

static bool
add_table (void)
{
  return false;
}

#endif

ffi_call_plan_closure *
ffiplan_fresh_slot (void)
{
  if (trampolines_used == TRAMPOLINE_COUNT && !add_table ())
    return NULL;
  size_t index = trampolines_used++;
  ffi_call_plan_closure *closure = table_slots (newest_table) + index;
  closure->code = newest_table + (index + 1) * TRAMPOLINE_BYTES;
  closure->entry = ffiplan_closure_trap;
  return closure;
}

#else

ffi_call_plan_closure *
ffiplan_fresh_slot (void)
{
  return NULL;
}

#endif
