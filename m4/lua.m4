# FFIPLAN_LUA
# Decides whether to build the Lua module.  Sets the conditional BUILD_LUA,
# have_lua (yes or no), LUA_CFLAGS, LUA_LIBS, LUA_DL_LIBS and luaexecdir.
AC_DEFUN([FFIPLAN_LUA],
[AC_ARG_WITH([lua],
  [AS_HELP_STRING([--without-lua],
    [do not build the Lua 5.4 module (default: build it if Lua is found)])],
  [], [with_lua=check])
AC_ARG_VAR([LUA_CFLAGS], [C compiler flags for Lua 5.4, overriding pkg-config])
AC_ARG_VAR([LUA_LIBS],
  [linker flags for programs that embed Lua 5.4, overriding pkg-config])
AC_SUBST([luaexecdir], ['${exec_prefix}/lib/lua/5.4'])

have_lua=no
AS_IF([test "$with_lua" != no && test "$enable_shared" != no],
 [dnl Each distribution has its own name for the package.
  for lua_package in lua5.4 lua-5.4 lua54 lua; do
    PKG_CHECK_EXISTS([$lua_package >= 5.4 $lua_package < 5.5],
     [: "${LUA_CFLAGS:=`$PKG_CONFIG --cflags $lua_package`}"
      : "${LUA_LIBS:=`$PKG_CONFIG --libs $lua_package`}"
      break])
  done

  dnl In a cross build, pkg-config may have answered for the wrong machine.
  AC_MSG_CHECKING([for Lua 5.4])
  lua_saved_CPPFLAGS=$CPPFLAGS lua_saved_LIBS=$LIBS
  CPPFLAGS="$CPPFLAGS $LUA_CFLAGS" LIBS="$LUA_LIBS $LIBS"
  AC_LINK_IFELSE(
   [AC_LANG_PROGRAM(
     [[#include <lauxlib.h>
       typedef char is_lua_54[LUA_VERSION_NUM == 504 ? 1 : -1];
       typedef char has_64_bits[sizeof (lua_Integer) == 8 ? 1 : -1];]],
     [[return !luaL_newstate ();]])],
   [have_lua=yes])
  AC_MSG_RESULT([$have_lua])
  LIBS=
  AC_SEARCH_LIBS([dlopen], [dl], [LUA_DL_LIBS=$LIBS], [have_lua=no])
  CPPFLAGS=$lua_saved_CPPFLAGS LIBS=$lua_saved_LIBS])

AS_IF([test "$with_lua,$have_lua" = yes,no],
  [AC_MSG_ERROR([--with-lua needs shared libraries and Lua 5.4's headers and
library; install them, or set LUA_CFLAGS and LUA_LIBS])])
AC_SUBST([have_lua])
AC_SUBST([LUA_DL_LIBS])
AM_CONDITIONAL([BUILD_LUA], [test "$have_lua" = yes])
])
