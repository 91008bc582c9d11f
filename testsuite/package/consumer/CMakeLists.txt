cmake_minimum_required(VERSION 3.13)
project(consumer C)

find_package(libffi-plan 999 QUIET)
if(libffi-plan_FOUND)
  message(FATAL_ERROR "a version from the future was accepted")
endif()
find_package(libffi-plan QUIET COMPONENTS no-such-thing)
if(libffi-plan_FOUND)
  message(FATAL_ERROR "an unknown component was accepted")
endif()

# What the package sees of a project for the other size of pointer.
function(refuse_other_size)
  math(EXPR CMAKE_SIZEOF_VOID_P "12 - ${CMAKE_SIZEOF_VOID_P}")
  find_package(libffi-plan QUIET)
  if(libffi-plan_FOUND)
    message(FATAL_ERROR "a library for another size of pointer was accepted")
  endif()
endfunction()
refuse_other_size()

find_package(libffi-plan REQUIRED COMPONENTS cdecl
  OPTIONAL_COMPONENTS no-such-thing)
find_package(libffi-plan ${libffi-plan_VERSION} EXACT REQUIRED)

add_executable(consumer consumer.c)
target_link_libraries(consumer PRIVATE libffi-plan::libffi-plan)

add_executable(declarations ../../../examples/declarations.c)
target_link_libraries(declarations PRIVATE libffi-plan::cdecl)
