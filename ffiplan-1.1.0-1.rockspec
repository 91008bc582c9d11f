-- Install libffi-plan first, then run `luarocks make` in this folder.
rockspec_format = "3.0"
package = "ffiplan"
version = "1.1.0-1"

source = {
  url = "file://libffi-plan-1.1.0.tar.gz",
}

description = {
  summary = "LuaJIT's FFI for stock Lua, on precompiled call plans",
  license = "MIT",
}

supported_platforms = { "unix" }

dependencies = { "lua >= 5.3, < 5.6" }

external_dependencies = {
  -- luarocks does not look for headers where Debian keeps ffi.h.
  FFI = { library = "ffi" },
  FFIPLAN = { header = "ffi_plan.h", library = "ffi-plan" },
}

build = {
  type = "command",
  build_command = "$(CC) $(CFLAGS) $(LIBFLAG) -pthread -fexceptions -fno-plt"
    .. " -o ffiplan.so src/lua/*.c src/lua/*/*.c -Isrc/lua"
    .. " -I'$(LUA_INCDIR)' -I'$(FFIPLAN_INCDIR)' -I'$(FFI_INCDIR)'"
    .. " -L'$(FFIPLAN_LIBDIR)' -Wl,-rpath,'$(FFIPLAN_LIBDIR)'"
    .. " -L'$(FFI_LIBDIR)' -lffi-plan-cdecl -lffi-plan -lffi -ldl",
  install = { lib = { ffiplan = "ffiplan.so" } },
  copy_directories = {},
}
