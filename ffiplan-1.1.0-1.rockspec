-- Install libffi-plan first, then run `luarocks make` in this folder.
rockspec_format = "3.0"
package = "ffiplan"
version = "1.1.0-1"

source = {
  url = "file://libffi-plan-1.1.0.tar.gz",
}

description = {
  summary = "LuaJIT's FFI for Lua 5.4, on precompiled call plans",
  license = "MIT",
}

supported_platforms = { "unix" }

dependencies = { "lua >= 5.4, < 5.5" }

external_dependencies = {
  FFIPLAN = { header = "ffi_plan.h", library = "ffi-plan" },
}

build = {
  type = "builtin",
  copy_directories = {},
  modules = {
    ffiplan = {
      sources = {
        "src/lua/attribute.c",
        "src/lua/call/call.c",
        "src/lua/call/library.c",
        "src/lua/call/signature.c",
        "src/lua/call/variadic.c",
        "src/lua/callback/callback.c",
        "src/lua/callback/dispatch.c",
        "src/lua/convert/convert.c",
        "src/lua/convert/initialize.c",
        "src/lua/convert/site.c",
        "src/lua/ctype.c",
        "src/lua/data/api_memory.c",
        "src/lua/data/cdata.c",
        "src/lua/data/index.c",
        "src/lua/data/pointer.c",
        "src/lua/declaration.c",
        "src/lua/declarator.c",
        "src/lua/descriptor.c",
        "src/lua/expression.c",
        "src/lua/lexer.c",
        "src/lua/literal.c",
        "src/lua/module.c",
        "src/lua/name.c",
        "src/lua/parser.c",
        "src/lua/predefined.c",
        "src/lua/record.c",
        "src/lua/specifier.c",
        "src/lua/spelling.c",
        "src/lua/state.c",
        "src/lua/tagged.c",
        "src/lua/types/api_types.c",
        "src/lua/types/metatable.c",
      },
      incdirs = { "src/lua", "$(FFIPLAN_INCDIR)" },
      libdirs = { "$(FFIPLAN_LIBDIR)" },
      libraries = { "ffi-plan", "ffi", "dl" },
    },
  },
}
