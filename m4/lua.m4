# FFIPLAN_LUA
# Decides whether to build the Lua module, and for which Lua.  Sets the
# conditional BUILD_LUA, have_lua (yes or no), LUA_VERSION, LUA_CFLAGS,
# LUA_DEFINES, LUA_LIBS, LUA_DL_LIBS and luaexecdir.
AC_DEFUN([FFIPLAN_LUA],
[AC_ARG_WITH([lua],
  [AS_HELP_STRING([--with-lua@<:@=VERSION@:>@],
    [build the module for Lua 5.3, 5.4 or 5.5 (default: for the first found of
     5.4, 5.5 and 5.3, if any)])],
  [], [with_lua=check])
AC_ARG_ENABLE([lua-fast-paths],
  [AS_HELP_STRING([--disable-lua-fast-paths],
    [send every Lua value through the general conversions, to test them])])
AC_ARG_VAR([LUA_CFLAGS], [C compiler flags for Lua, overriding pkg-config])
AC_ARG_VAR([LUA_LIBS],
  [linker flags for programs that embed Lua, overriding pkg-config])

AS_CASE([$with_lua],
  [no], [lua_versions=],
  [yes | check], [lua_versions="5.4 5.5 5.3"],
  [5.3 | 5.4 | 5.5], [lua_versions=$with_lua],
  [AC_MSG_ERROR([--with-lua takes 5.3, 5.4 or 5.5, not '$with_lua'])])
AS_IF([test "$enable_shared" = no], [lua_versions=])

have_lua=no
lua_given_CFLAGS=$LUA_CFLAGS lua_given_LIBS=$LUA_LIBS
lua_saved_CPPFLAGS=$CPPFLAGS lua_saved_LIBS=$LIBS
for LUA_VERSION in $lua_versions; do
  lua_minor=${LUA_VERSION@%:@5.}
  LUA_CFLAGS=$lua_given_CFLAGS LUA_LIBS=$lua_given_LIBS
  dnl Each distribution has its own name for the package.
  for lua_package in lua5.$lua_minor lua-5.$lua_minor lua5$lua_minor lua; do
    PKG_CHECK_EXISTS(
     [$lua_package >= $LUA_VERSION $lua_package < $LUA_VERSION.999],
     [: "${LUA_CFLAGS:=`$PKG_CONFIG --cflags $lua_package`}"
      : "${LUA_LIBS:=`$PKG_CONFIG --libs $lua_package`}"
      break])
  done

  dnl In a cross build, pkg-config may have answered for the wrong machine.
  AC_MSG_CHECKING([for Lua $LUA_VERSION])
  CPPFLAGS="$lua_saved_CPPFLAGS $LUA_CFLAGS" LIBS="$LUA_LIBS $lua_saved_LIBS"
  AC_LINK_IFELSE(
   [AC_LANG_PROGRAM(
     [[#include <lauxlib.h>
       typedef char is_wanted[LUA_VERSION_NUM == 50$lua_minor ? 1 : -1];
       typedef char has_64_bits[sizeof (lua_Integer) == 8 ? 1 : -1];]],
     [[return !luaL_newstate ();]])],
   [have_lua=yes])
  AC_MSG_RESULT([$have_lua])
  test $have_lua = no || break
done
LIBS=
AS_IF([test $have_lua = yes],
  [AC_SEARCH_LIBS([dlopen], [dl], [LUA_DL_LIBS=$LIBS], [have_lua=no])])
CPPFLAGS=$lua_saved_CPPFLAGS LIBS=$lua_saved_LIBS

AS_CASE([$with_lua,$have_lua], [yes,no | 5.*,no],
  [AC_MSG_ERROR([--with-lua needs shared libraries and Lua's headers and
library; install them, or set LUA_CFLAGS and LUA_LIBS])])
AS_IF([test "$enable_lua_fast_paths" = no],
  [LUA_DEFINES=-DFFIPLAN_NO_FAST_PATHS])
AC_SUBST([luaexecdir], ['${exec_prefix}/lib/lua/$(LUA_VERSION)'])
AC_SUBST([have_lua])
AC_SUBST([LUA_VERSION])
AC_SUBST([LUA_DEFINES])
AC_SUBST([LUA_DL_LIBS])
AM_CONDITIONAL([BUILD_LUA], [test "$have_lua" = yes])
])
