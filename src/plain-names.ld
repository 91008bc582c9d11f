/* The names that dlsym finds.  The static library has none of them, so it
   cannot clash with libffi's.  */
ffi_call_plan_alloc = ffiplan_alloc;
ffi_call_plan_invoke = ffiplan_invoke;
ffi_call_plan_free = ffiplan_free;
ffi_call_plan_size = ffiplan_size;
ffi_call_plan_get_kind = ffiplan_get_kind;
ffi_call_plan_describe = ffiplan_describe;
ffi_call_plan_closure_alloc = ffiplan_closure_alloc;
ffi_call_plan_closure_free = ffiplan_closure_free;
ffi_call_plan_type_alloc = ffiplan_type_alloc;
ffi_call_plan_type_free = ffiplan_type_free;
ffi_call_plan_version = ffiplan_version;
ffi_call_plan_get_cif = ffiplan_get_cif;
ffi_call_plan_intern = ffiplan_intern;
ffi_call_plan_intern_var = ffiplan_intern_var;
ffi_call_plan_call = ffiplan_call;
ffi_call_plan_closure_reserve = ffiplan_closure_reserve;
ffi_call_plan_closure_bind = ffiplan_closure_bind;
ffi_call_plan_closure_bind_var = ffiplan_closure_bind_var;
ffi_call_plan_closure_get_user_data = ffiplan_closure_get_user_data;
