/* Usage: runner CPATH SCRIPT [ARGUMENT...]
   A Lua interpreter built with the configured compiler and flags, so that the
   tests also run for another target or under a sanitizer.  */

#include <lauxlib.h>
#include <lualib.h>

int
main (int argc, char **argv)
{
  lua_State *L = luaL_newstate ();
  luaL_openlibs (L);
  lua_newtable (L);
  for (int i = 1; i < argc; i++)
    {
      lua_pushstring (L, argv[i]);
      lua_rawseti (L, -2, i - 2);
    }
  lua_setglobal (L, "arg");
  int failed
      = luaL_dostring (L, "package.cpath = arg[-1]\n"
                          "package.path = arg[0]:gsub('[^/]*$', '?.lua', 1)\n"
                          "dofile(arg[0])");
  if (failed)
    fprintf (stderr, "%s\n", lua_tostring (L, -1));
  lua_close (L);
  return failed;
}
