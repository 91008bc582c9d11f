-- Drives SQLite: handles with methods, out-parameters and callbacks.

local ffi = require "ffiplan"

ffi.cdef [[
typedef struct sqlite3 sqlite3;
typedef struct sqlite3_stmt sqlite3_stmt;
typedef struct sqlite3_context sqlite3_context;
typedef struct sqlite3_value sqlite3_value;
typedef int (*sqlite3_callback)(void*, int, char**, char**);

enum { SQLITE_OK = 0, SQLITE_UTF8 = 1, SQLITE_ROW = 100, SQLITE_DONE = 101 };

int sqlite3_open(const char *filename, sqlite3 **ppDb);
int sqlite3_close(sqlite3*);
const char *sqlite3_errmsg(sqlite3*);
int sqlite3_exec(sqlite3*, const char *sql, sqlite3_callback, void*, char**);
int sqlite3_prepare_v2(sqlite3 *db, const char *zSql, int nByte,
                       sqlite3_stmt **ppStmt, const char **pzTail);
int sqlite3_bind_text(sqlite3_stmt*, int, const char*, int, void(*)(void*));
int sqlite3_bind_int64(sqlite3_stmt*, int, int64_t);
int sqlite3_step(sqlite3_stmt*);
int sqlite3_reset(sqlite3_stmt*);
int sqlite3_finalize(sqlite3_stmt*);
int64_t sqlite3_column_int64(sqlite3_stmt*, int iCol);
const unsigned char *sqlite3_column_text(sqlite3_stmt*, int iCol);
int sqlite3_create_function(sqlite3 *db, const char *zFunctionName, int nArg,
  int eTextRep, void *pApp,
  void (*xFunc)(sqlite3_context*, int, sqlite3_value**),
  void (*xStep)(sqlite3_context*, int, sqlite3_value**),
  void (*xFinal)(sqlite3_context*));
const unsigned char *sqlite3_value_text(sqlite3_value*);
void sqlite3_result_text(sqlite3_context*, const char*, int, void(*)(void*));
]]

local sqlite = ffi.load "sqlite3.so.0"
local TRANSIENT = ffi.cast("void (*)(void *)", -1)

-- A handle has no fields, so statement:step() goes straight to C.
ffi.metatype("sqlite3", {
  __index = {
    exec = sqlite.sqlite3_exec,
    prepare = sqlite.sqlite3_prepare_v2,
    create_function = sqlite.sqlite3_create_function,
    message = ffi.stringresult(sqlite.sqlite3_errmsg),
  },
})
ffi.metatype("sqlite3_stmt", {
  __index = {
    bind_text = sqlite.sqlite3_bind_text,
    bind_integer = sqlite.sqlite3_bind_int64,
    step = sqlite.sqlite3_step,
    reset = sqlite.sqlite3_reset,
    integer = sqlite.sqlite3_column_int64,
    text = ffi.stringresult(sqlite.sqlite3_column_text),
    finalize = sqlite.sqlite3_finalize,
  },
})

local opened = ffi.new "sqlite3 *[1]"
assert(sqlite.sqlite3_open(":memory:", opened) == sqlite.SQLITE_OK)
local db = opened[0]

---@param status integer
---@return integer
local function check(status)
  if status ~= sqlite.SQLITE_OK and status < sqlite.SQLITE_ROW then
    error("SQLite: " .. db:message(), 2)
  end
  return status
end

---@param sql string
---@return userdata
local function prepare(sql)
  local statement = ffi.new "sqlite3_stmt *[1]"
  check(db:prepare(sql, #sql, statement, nil))
  return statement[0]
end

---@param context userdata
---@param _ integer
---@param values userdata
local function shout(context, _, values)
  local text = ffi.string(sqlite.sqlite3_value_text(values[0])):upper()
  sqlite.sqlite3_result_text(context, text, #text, TRANSIENT)
end

check(db:create_function("shout", 1, sqlite.SQLITE_UTF8, nil, shout, nil, nil))
check(db:exec("CREATE TABLE planet (name TEXT, moons INTEGER)", nil, nil, nil))

do
  local insert = prepare "INSERT INTO planet VALUES (?, ?)"
  for name, moons in pairs { Venus = 0, Earth = 1, Mars = 2, Jupiter = 95 } do
    check(insert:bind_text(1, name, #name, TRANSIENT))
    check(insert:bind_integer(2, moons))
    check(insert:step())
    check(insert:reset())
  end
  check(insert:finalize())

  local query = prepare [[
    SELECT shout (name), moons FROM planet WHERE moons > 0 ORDER BY moons]]
  while check(query:step()) == sqlite.SQLITE_ROW do
    print(query:text(0), query:integer(1))
  end
  check(query:finalize())
end

---@param columns userdata
---@return integer
local function print_count(_, _, columns)
  print(ffi.string(columns[0]) .. " planets have moons")
  return 0
end

-- If the function fails, the hook hears of it at once.  SQLite gets 1, stops
-- and cleans up.  Only then does the error reach the caller of exec.
ffi.errorhook(function(problem) print("stopped: " .. problem) end)
local on_row = ffi.cast("sqlite3_callback", print_count):onerror(1)
check(db:exec("SELECT count (*) FROM planet WHERE moons", on_row, nil, nil))
on_row:set(function() error("no more rows, please", 0) end)
assert(not pcall(db.exec, db, "SELECT * FROM planet", on_row, nil, nil))
on_row:free()

-- This fails if any statement was left open.
check(sqlite.sqlite3_close(db))
