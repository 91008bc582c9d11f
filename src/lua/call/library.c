/* Namespaces: ffi.C, and what ffi.load returns.

   A namespace is a plain table that gathers its functions as they are first
   used, so lib.f costs one table look-up.  Libraries stay loaded until the
   state closes: C can hold pointers into them that Lua never sees.  */

#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* RTLD_DEFAULT */
#endif

#include "call/library.h"
#include "call/call.h"
#include "convert/initialize.h"

#include <dlfcn.h>
#include <stdio.h>

struct library
{
  struct state *state;
  void *handle;
  char name[];
};

enum
{
  TABLE = 1,
  KEY,
  VALUE
};

static struct name *
check_declared (lua_State *L, const struct library *library)
{
  struct name *name = name_find (L, library->state, KEY);
  if (!name || name->symbol.kind == SYMBOL_NONE
      || name->symbol.kind == SYMBOL_TYPEDEF)
    raise_error (L, "missing declaration for symbol '%s'",
                 luaL_tolstring (L, KEY, NULL));
  return name;
}

static void *
resolve (lua_State *L, const struct library *library, struct name *name)
{
  state_check_open (L, library->state);
  if (name->symbol.library == library)
    return name->symbol.address;
  const char *label = name->symbol.label;
  if (!label)
    raise_error (L, "variable '%s' is static or thread-local", name->text);
  void *address = dlsym (library->handle, label);
  if (!address)
    raise_error (L, "cannot resolve symbol '%s' in %s", label, library->name);
  name->symbol.library = library;
  name->symbol.address = address;
  return address;
}

static void
check_defined (lua_State *L, const struct name *name)
{
  const struct ctype *type = name->symbol.type;
  if (type->tag == TAG_ENUM && !type->shape.is_complete)
    raise_error (L, "variable '%s' has type '%s', whose size is unknown",
                 name->text, ctype_push_text (L, type));
}

/* A variable may be longer than it is declared if it is a struct, whose tail
   may be flexible, or a T[1], which is how some headers say T[].  */
static size_t
extent_of (const struct ctype *type)
{
  return type->shape.kind == KIND_ARRAY && type->shape.size && type->length > 1
             ? type->shape.size
             : UNBOUNDED;
}

/* Constants gather in a table behind the namespace, where assignments cannot
   replace them.  This is that table's __index.  */
static int
read_symbol (lua_State *L)
{
  const struct library *library = first_upvalue (L);
  struct name *name = check_declared (L, library);
  const struct symbol *symbol = &name->symbol;
  if (symbol->kind == SYMBOL_VARIABLE)
    {
      check_defined (L, name);
      convert_push_place (L, symbol->type, resolve (L, library, name),
                          extent_of (symbol->type), TABLE);
      return 1;
    }
  if (symbol->kind == SYMBOL_CONSTANT)
    constant_push (L, symbol->value);
  else
    call_push_function (
        L,
        call_describe (symbol->type, resolve (L, library, name), name->text));
  lua_pushvalue (L, KEY);
  lua_pushvalue (L, -2);
  lua_rawset (L,
              symbol->kind == SYMBOL_CONSTANT ? TABLE : lua_upvalueindex (2));
  return 1;
}

static int
write_symbol (lua_State *L)
{
  const struct library *library = first_upvalue (L);
  struct name *name = check_declared (L, library);
  if (name->symbol.kind != SYMBOL_VARIABLE || name->symbol.type->is_const)
    raise_error (L, "attempt to write to constant location '%s'", name->text);
  assign (L, VALUE, name->symbol.type, resolve (L, library, name),
          &(struct site){ .field = name->text });
  return 0;
}

/* Pushes a namespace.  The library lives as long as the state.  */
static void
push_namespace (lua_State *L, struct library *library)
{
  lua_newtable (L);
  int namespace = lua_gettop (L);
  lua_createtable (L, 0, 4);

  lua_newtable (L);
  lua_createtable (L, 0, 1);
  lua_pushlightuserdata (L, library);
  lua_pushvalue (L, namespace);
  lua_pushcclosure (L, read_symbol, 2);
  lua_setfield (L, -2, "__index");
  lua_setmetatable (L, -2);
  lua_setfield (L, -2, "__index");

  lua_pushlightuserdata (L, library);
  lua_pushcclosure (L, write_symbol, 1);
  lua_setfield (L, -2, "__newindex");
  lua_pushliteral (L, "ffi");
  lua_setfield (L, -2, "__metatable");
  lua_pushliteral (L, "library");
  lua_setfield (L, -2, "__name");
  lua_setmetatable (L, namespace);
}

static struct library *
new_library (lua_State *L, struct state *state, const char *name)
{
  size_t size = strlen (name) + 1;
  struct library *library = state_alloc (L, state, sizeof *library + size);
  library->state = state;
  memcpy (library->name, name, size);
  return library;
}

void
library_push_default (lua_State *L, struct state *state)
{
  struct library *library = new_library (L, state, "the running program");
  library->handle = RTLD_DEFAULT;
  push_namespace (L, library);
}

#ifdef __APPLE__
#define SUFFIX ".dylib"
#else
#define SUFFIX ".so"
#endif

/* A dot alone is no sign of one: think of "glib-2.0".  */
static bool
has_suffix (const char *name)
{
  for (; (name = strstr (name, SUFFIX)); name++)
    if (name[strlen (SUFFIX)] == '\0' || name[strlen (SUFFIX)] == '.')
      return true;
  return false;
}

/* "z" is libz.so and "z.so.1" is libz.so.1.  On macOS they are libz.dylib and,
   from "z.1.dylib", libz.1.dylib.  A path is taken as it is.  */
static const char *
push_file_name (lua_State *L, const char *name, bool may_add_suffix)
{
  if (strchr (name, '/'))
    return name;
  return lua_pushfstring (L, "%s%s%s", strncmp (name, "lib", 3) ? "lib" : "",
                          name,
                          may_add_suffix && !has_suffix (name) ? SUFFIX : "");
}

/* glibc's libc.so and libm.so are linker scripts.  When dlopen's MESSAGE
   starts with the path of one, pushes the first file that it names.  */
static const char *
push_script_target (lua_State *L, const char *message)
{
  char text[1024];
  FILE *file = *message == '/' ? fopen (
                   lua_pushlstring (L, message, strcspn (message, ":")), "re")
                               : NULL;
  if (!file)
    return NULL;
  text[fread (text, 1, sizeof text - 1, file)] = '\0';
  fclose (file);
  const char *command = strstr (text, "GROUP");
  if (!command && !(command = strstr (text, "INPUT")))
    return NULL;
  command += 5 + strspn (command + 5, " (");
  size_t length = strcspn (command, " )\n");
  return length ? lua_pushlstring (L, command, length) : NULL;
}

/* Returns the handle, and in *FILE the name that worked.  */
static void *
open_library (lua_State *L, const char *name, int flags, const char **file)
{
  *file = push_file_name (L, name, true);
  void *handle = dlopen (*file, flags);
  if (handle)
    return handle;
  const char *message = lua_pushstring (L, dlerror ());
  *file = push_script_target (L, message);
  if (!*file && strchr (name, '.')) /* perhaps a suffix of its own */
    *file = push_file_name (L, name, false);
  handle = *file ? dlopen (*file, flags) : NULL;
  if (!handle)
    raise_error (L, "cannot load library '%s': %s", name, message);
  return handle;
}

static void
release (void *library)
{
  dlclose (((struct library *)library)->handle);
}

int
library_load (lua_State *L)
{
  struct state *state = first_upvalue (L);
  size_t length;
  const char *name = luaL_checklstring (L, 1, &length);
  luaL_argcheck (L, length == strlen (name), 1, "the name holds a zero byte");
  state_check_open (L, state);
  /* With lazy binding, a missing dependency would end the process later.  */
  int flags = RTLD_NOW | (lua_toboolean (L, 2) ? RTLD_GLOBAL : RTLD_LOCAL);
  const char *file;
  void *handle = open_library (L, name, flags, &file);

  push_ref (L, state->tables[TABLE_LIBRARIES]);
  if (lua_rawgetp (L, -1, handle) != LUA_TNIL)
    {
      dlclose (handle);
      return 1;
    }
  struct library *library = new_library (L, state, file);
  library->handle = handle;
  state_defer (L, state, PHASE_LIBRARIES, release, library);
  push_namespace (L, library);
  lua_pushvalue (L, -1);
  lua_rawsetp (L, -4, handle);
  return 1;
}
