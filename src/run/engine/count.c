/* The counts, and the table that shows them.  Nothing here locks.  */

#include "os/os.h"
#include "plan/intern/call.h"
#include "run/engine/report.h"
#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#define MOST_ROWS 100
#define WIDEST_NAME_COLUMN 32

/* How often one function was reached with one signature.  */
struct tally
{
  struct tally *next;
  uint64_t count;
  char name[80]; /* taken at first sight, since libraries get unloaded */
};

struct row
{
  struct row *next;
  struct tally *tallies;
  enum direction direction;
  ffi_call_plan_kind kind;
  char signature[240];

  /* Filled in for the report.  */
  uint64_t count;
  const struct tally *commonest;
};

static struct table row_table, tally_table;
static struct row *rows;
static uint64_t unplanned_closures;

#define PUSH(list, node)                                                      \
  do                                                                          \
    (node)->next = LOAD_ACQUIRE (list);                                       \
  while (!publish_over ((void **)&(list), (node)->next, node))

static struct row *
row_for (enum direction direction, const ffi_cif *cif,
         const ffi_call_plan *plan)
{
  /* Signatures too long for a key share a row.  */
  uint64_t words[1 + LONG_KEY_WORDS] = { 2 * direction + !plan };
  size_t length = spell_call (words + 1, cif).length;
  struct key key = digested_key (words, 1 + length);
  struct row *row = look_up (&row_table, key);
  if (row)
    return row;

  struct row *draft = ffiplan_draft (&row_table, key, sizeof *draft);
  if (!draft)
    return NULL;
  draft->direction = direction;
  draft->kind = ffi_call_plan_get_kind (plan);
  struct text text = { draft->signature, sizeof draft->signature, 0 };
  if (length)
    append_signature (&text, cif);
  else
    append (&text, "(too long or too deeply nested)");
  row = ffiplan_publish (&row_table, draft);
  if (row == draft)
    PUSH (rows, row);
  return row;
}

static struct tally *
tally_for (struct row *row, uintptr_t callee)
{
  uint64_t words[] = { (uintptr_t)row, callee };
  struct key key = digested_key (words, 2);
  struct tally *tally = look_up (&tally_table, key);
  if (tally)
    return tally;

  struct tally *draft = ffiplan_draft (&tally_table, key, sizeof *draft);
  if (!draft)
    return NULL;
  append_function_name (&(struct text){ draft->name, sizeof draft->name, 0 },
                        callee);
  tally = ffiplan_publish (&tally_table, draft);
  if (tally == draft)
    PUSH (row->tallies, tally);
  return tally;
}

void
count_use (enum direction direction, const ffi_cif *cif,
           const ffi_call_plan *plan, uintptr_t callee)
{
  int error = errno;
  struct row *row = row_for (direction, cif, plan);
  struct tally *tally = row ? tally_for (row, callee) : NULL;
  if (tally)
    __atomic_fetch_add (&tally->count, 1, __ATOMIC_RELAXED);
  errno = error;
}

void
count_unplanned_closure (void)
{
  if (is_reporting)
    __atomic_fetch_add (&unplanned_closures, 1, __ATOMIC_RELAXED);
}

#define FOR_EACH(node, list)                                                  \
  for (__typeof__ (list) node = LOAD_ACQUIRE (list); node; node = node->next)

bool
has_counts (void)
{
  FOR_EACH (row, rows)
  FOR_EACH (tally, row->tallies)
  if (LOAD_ACQUIRE (tally->count))
    return true;
  return false;
}

void
reset_counts (void)
{
  FOR_EACH (row, rows)
  FOR_EACH (tally, row->tallies)
  STORE_RELEASE (tally->count, 0);
  STORE_RELEASE (unplanned_closures, 0);
}

static void
add_up (struct row *row)
{
  uint64_t most = 0;
  row->count = 0;
  FOR_EACH (tally, row->tallies)
  {
    uint64_t count = LOAD_ACQUIRE (tally->count);
    row->count += count;
    if (count > most)
      {
        most = count;
        row->commonest = tally;
      }
  }
}

struct summary_of_rows
{
  uint64_t by_direction[2], planned, total;
  size_t used; /* rows that have a count */
  const struct row *top[MOST_ROWS + 1];
};

static void
rank (struct summary_of_rows *summary, const struct row *row)
{
  summary->by_direction[row->direction] += row->count;
  summary->total += row->count;
  if (row->kind != FFI_CALL_PLAN_FALLBACK)
    summary->planned += row->count;

  size_t place = summary->used < MOST_ROWS ? summary->used : MOST_ROWS;
  for (; place && summary->top[place - 1]->count <= row->count; place--)
    summary->top[place] = summary->top[place - 1];
  summary->top[place] = row;
  summary->used++;
}

/* Rounds down, so that 100% means all.  %f would follow the locale.  */
static void
append_share (struct text *text, int width, uint64_t part, uint64_t whole)
{
  uint64_t tenths = part * 1000 / whole;
  append (text, "%*" PRIu64 ".%" PRIu64 "%%", width, tenths / 10, tenths % 10);
}

static void
append_count (struct text *text, uint64_t count, const char *noun)
{
  append (text, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

static void
append_table (struct text *text, const struct summary_of_rows *summary)
{
  static const char kinds[][9] = { "thunk", "moves", "fallback" };
  size_t shown = summary->used < MOST_ROWS ? summary->used : MOST_ROWS;
  int width = (int)strlen ("commonest");
  for (size_t i = 0; i < shown; i++)
    {
      int length = (int)strlen (summary->top[i]->commonest->name);
      if (length > width && length <= WIDEST_NAME_COLUMN)
        width = length;
    }

  append (text, "%12s  %6s  %-8s  %-8s  %-*s  signature\n", "count", "share",
          "what", "plan", width, "commonest");
  for (size_t i = 0; i < shown; i++)
    {
      const struct row *row = summary->top[i];
      append (text, "%12" PRIu64 "  ", row->count);
      append_share (text, 3, row->count, summary->total);
      append (text, "  %-8s  %-8s  %-*s  %s\n",
              row->direction == CALL ? "call" : "callback", kinds[row->kind],
              width, row->commonest->name, row->signature);
    }
  if (summary->used > shown)
    {
      append (text, "  and ");
      append_count (text, summary->used - shown, "rarer signature");
      append (text, "\n");
    }
}

void
append_report (struct text *text)
{
  struct summary_of_rows summary = { 0 };
  FOR_EACH (row, rows)
  {
    add_up (row);
    if (row->count)
      rank (&summary, row);
  }

  append (text, "ffi-plan: %s[%d]: ", program_invocation_short_name,
          (int)getpid ());
  if (summary.total)
    {
      append_count (text, summary.by_direction[CALL], "call");
      append (text, " and ");
      append_count (text, summary.by_direction[CALLBACK], "callback");
      append (text, ", ");
      append_share (text, 0, summary.planned, summary.total);
      append (text, " through plans\n");
      append_table (text, &summary);
    }
  else
    append (text, "no call reached libffi.so.8\n");

  uint64_t closures = LOAD_ACQUIRE (unplanned_closures);
  if (closures)
    {
      append (text, "  not counted: the calls to ");
      append_count (text, closures, "closure");
      append (text, " left to libffi\n");
    }
}
