cmake_minimum_required(VERSION 3.13)
project(consumer C)

find_package(libffi-plan 999 QUIET)
if(libffi-plan_FOUND)
  message(FATAL_ERROR "a version from the future was accepted")
endif()
find_package(libffi-plan REQUIRED)
find_package(libffi-plan ${libffi-plan_VERSION} EXACT REQUIRED)

add_executable(consumer consumer.c)
target_link_libraries(consumer PRIVATE libffi-plan::libffi-plan)
