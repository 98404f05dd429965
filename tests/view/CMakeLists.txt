if(NOT GLPICK_RENDER)
  return()
endif()
add_library(view_test_support STATIC support/rig.c)
target_include_directories(view_test_support PUBLIC support)
target_link_libraries(view_test_support PUBLIC test_support)
glpick_add_tests(view_test_support)

# Only these need GL.
target_link_libraries(view_drawing PRIVATE glpick_headless)
target_link_libraries(view_features PRIVATE glpick_headless)
