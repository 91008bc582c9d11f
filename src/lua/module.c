/* Opens the module, and tells Lua about the target.  */

#include "api.h"
#include "call/library.h"
#include "callback/callback.h"
#include "callback/report.h"
#include "data/cdata.h"
#include "finalizer.h"
#include "types/cdef.h"

#include <string.h>

/* The names are LuaJIT's.  */
#if defined __linux__
#define OS "Linux"
#elif defined __APPLE__
#define OS "OSX"
#elif defined __FreeBSD__ || defined __NetBSD__ || defined __OpenBSD__
#define OS "BSD"
#else
#define OS "POSIX"
#endif

#if defined __x86_64__
#define ARCH "x64"
#elif defined __i386__
#define ARCH "x86"
#elif defined __aarch64__
#define ARCH "arm64"
#elif defined __arm__
#define ARCH "arm"
#elif defined __powerpc64__
#define ARCH "ppc64"
#elif defined __riscv && __riscv_xlen == 64
#define ARCH "riscv64"
#elif defined __s390x__
#define ARCH "s390x"
#else
#define ARCH "other"
#endif

static int
api_abi (lua_State *L)
{
  static const char *const traits[]
      = { sizeof (void *) == 8 ? "64bit" : "32bit",
          __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "be" : "le",
#ifndef __SOFTFP__
          "fpu",
#endif
#if defined __arm__ && !defined __ARM_PCS_VFP
          "softfp",
#else
          "hardfp",
#endif
#ifdef __ARM_EABI__
          "eabi",
#endif
        };
  const char *trait = luaL_checkstring (L, 1);
  bool found = false;
  for (size_t i = 0; i < COUNT_OF (traits); i++)
    found |= strcmp (trait, traits[i]) == 0;
  lua_pushboolean (L, found);
  return 1;
}

static int
api_errno (lua_State *L)
{
  struct state *state = first_upvalue (L);
  int old = state->saved_errno;
  state->saved_errno = (int)luaL_optinteger (L, 1, old);
  lua_pushinteger (L, old);
  return 1;
}

static void
add_functions (lua_State *L, struct state *state, const luaL_Reg *functions)
{
  lua_pushlightuserdata (L, state);
  luaL_setfuncs (L, functions, 1);
}

static void
set_text (lua_State *L, const char *key, const char *text)
{
  lua_pushstring (L, text);
  lua_setfield (L, -2, key);
}

static int
new_type_metatable (lua_State *L, struct state *state)
{
  lua_createtable (L, 1, 8);
  add_functions (L, state, api_type_metamethods);
  set_text (L, "__metatable", "ffi");
  set_text (L, "__name", "ctype");
  set_mark (L, &ctype_mark);
  return luaL_ref (L, LUA_REGISTRYINDEX);
}

int
luaopen_ffiplan (lua_State *L)
{
  static const luaL_Reg functions[] = { { "load", library_load },
                                        { "abi", api_abi },
                                        { "errno", api_errno },
                                        { "gc", finalizer_set },
                                        { "errorhook", report_set_hook },
                                        { "handover", callback_hand_over },
                                        { NULL, NULL } };
  luaL_checkversion (L);
  /* A second require must see the same types as the values already made.  */
  if (lua_rawgetp (L, LUA_REGISTRYINDEX, functions) != LUA_TNIL)
    return 1;

  struct state *state = state_new (L);
  luaL_ref (L, LUA_REGISTRYINDEX);
  state->type_metatable = new_type_metatable (L, state);
  cdef_predefine (L, state);

  lua_newtable (L);
  add_functions (L, state, functions);
  add_functions (L, state, api_type_functions);
  add_functions (L, state, api_memory_functions);
  add_functions (L, state, api_value_functions);
  set_text (L, "os", OS);
  set_text (L, "arch", ARCH);
  library_push_default (L, state);
  lua_setfield (L, -2, "C");
  lua_pushvalue (L, -1);
  lua_rawsetp (L, LUA_REGISTRYINDEX, functions);
  return 1;
}
