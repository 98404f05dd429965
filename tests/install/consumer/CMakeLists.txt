# A user's project: C only, with glpick installed, or fetched from GLPICK_URL.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C)

if(GLPICK_URL)
  include(FetchContent)
  FetchContent_Declare(glpick GIT_REPOSITORY ${GLPICK_URL} GIT_TAG main)
  FetchContent_MakeAvailable(glpick)
else()
  find_package(glpick 1.0 REQUIRED)
  add_executable(static main.c)
  target_link_libraries(static PRIVATE glpick::static)
endif()

add_executable(consumer main.c)
target_link_libraries(consumer PRIVATE glpick::glpick)
