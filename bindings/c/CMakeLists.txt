# Gives the target planlib::planlib, which cargo builds:
#
#   add_subdirectory(planlib/bindings/c)
#   target_link_libraries(controller PRIVATE planlib::planlib)
cmake_minimum_required(VERSION 3.18)
project(planlib LANGUAGES C)

set(PLANLIB_RUST_TARGET "" CACHE STRING "The Rust target, such as thumbv7em-none-eabihf. Empty for this machine.")
set(PLANLIB_CARGO_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds.")
if(CMAKE_CROSSCOMPILING AND NOT PLANLIB_RUST_TARGET)
  message(FATAL_ERROR "Set PLANLIB_RUST_TARGET to the Rust target of your board, such as thumbv7em-none-eabihf.")
endif()
find_program(PLANLIB_CARGO cargo NO_CMAKE_FIND_ROOT_PATH REQUIRED)

add_library(planlib INTERFACE)
add_library(planlib::planlib ALIAS planlib)

if(PLANLIB_RUST_TARGET MATCHES "-none")
  set(profile c-board)
else()
  set(profile c-host)
  find_package(Threads REQUIRED)
  set(system_libraries Threads::Threads ${CMAKE_DL_LIBS})
endif()
if(PLANLIB_RUST_TARGET)
  set(target_option --target ${PLANLIB_RUST_TARGET})
endif()
set(archive "${PLANLIB_CARGO_DIR}/${PLANLIB_RUST_TARGET}/${profile}/libplanlib_c.a")

add_custom_target(planlib_cargo
  COMMAND "${PLANLIB_CARGO}" build --package planlib-c --profile ${profile} --target-dir "${PLANLIB_CARGO_DIR}" ${target_option}
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  BYPRODUCTS "${archive}"
  VERBATIM)
add_dependencies(planlib planlib_cargo)
target_include_directories(planlib INTERFACE include)
target_link_libraries(planlib INTERFACE "${archive}" ${system_libraries})
