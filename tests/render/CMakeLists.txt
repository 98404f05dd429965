if(NOT GLPICK_RENDER OR EMSCRIPTEN)
  return()
endif()
add_library(render_test_support STATIC support/device.c support/swatch.c)
target_include_directories(render_test_support PUBLIC support)
target_link_libraries(render_test_support PUBLIC test_support glpick_headless)
glpick_add_tests(render_test_support)

# Every test runs again on each of the other devices of support/device.h.
get_directory_property(programs TESTS)
foreach(program ${programs})
  foreach(device opengl capped)
    add_test(NAME ${program}_${device} COMMAND ${program})
    set_tests_properties(${program}_${device} PROPERTIES
      LABELS devices ENVIRONMENT GLPICK_TEST_DEVICE=${device})
  endforeach()
endforeach()
