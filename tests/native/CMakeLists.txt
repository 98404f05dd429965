# These need files, or the codecs' libraries.
if(CMAKE_CROSSCOMPILING)
  return()
endif()
add_library(native_support STATIC support/draco.cpp support/fixture.c)
target_link_libraries(native_support PRIVATE test_support)
glpick_add_tests(native_support)
target_compile_definitions(native_support PUBLIC TESTS_FOLDER="${PROJECT_SOURCE_DIR}/tests")
