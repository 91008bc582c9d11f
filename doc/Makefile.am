AUTOMAKE_OPTIONS = info-in-builddir
info_TEXINFOS = libffi-plan.texi
libffi_plan_TEXINFOS = \
  manual/adopting.texi \
  manual/beside-libffi.texi \
  manual/closures.texi \
  manual/declarations.texi \
  manual/differences.texi \
  manual/fallback.texi \
  manual/interning.texi \
  manual/layouts.texi \
  manual/running.texi \
  manual/systems.texi \
  manual/plans.texi

dist_man_MANS = \
  ffi_call_plan_alloc.3 ffi_call_plan_free.3 ffi_call_plan_invoke.3 \
  ffi_call_plan_describe.3 ffi_call_plan_get_kind.3 ffi_call_plan_size.3 ffi_call_plan_version.3 \
  ffi_call_plan_intern.3 ffi_call_plan_intern_var.3 ffi_call_plan_get_cif.3 \
  ffi_call_plan_call.3 \
  ffi_call_plan_closure_alloc.3 ffi_call_plan_closure_free.3 \
  ffi_call_plan_closure_reserve.3 ffi_call_plan_closure_bind.3 \
  ffi_call_plan_closure_bind_var.3 ffi_call_plan_closure_get_user_data.3 \
  ffi_call_plan_type_alloc.3 ffi_call_plan_type_free.3

EXTRA_DIST = architecture.md chart.svg run-chart.svg lua.md lua-callbacks.md performance.md testing.md
DISTCLEANFILES = libffi-plan.info stamp-vti version.texi

if !WINDOWS
dist_man_MANS += \
  ffi_cdecl_scope_alloc.3 ffi_cdecl_scope_free.3 ffi_cdecl_declare.3 \
  ffi_cdecl_declare_with.3 ffi_cdecl_get_error.3 ffi_cdecl_get_type.3 \
  ffi_cdecl_get_type_with.3 ffi_cdecl_get_plan.3 ffi_cdecl_get_ffi_type.3 \
  ffi_cdecl_get_member.3 ffi_cdecl_get_symbol.3 ffi_cdecl_list_symbols.3 \
  ffi_cdecl_spell.3
endif

if BUILD_RUN
dist_man_MANS += ffi-plan.1
endif
