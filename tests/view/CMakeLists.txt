if(NOT GLPICK_RENDER)
  return()
endif()
add_library(view_test_support STATIC support/rig.c)
target_include_directories(view_test_support PUBLIC support)
target_link_libraries(view_test_support PUBLIC test_support)
glpick_add_tests(view_test_support)

# Only this one needs GL.
target_sources(view_drawing PRIVATE ${PROJECT_SOURCE_DIR}/apps/cli/headless.c)
target_include_directories(view_drawing PRIVATE ${PROJECT_SOURCE_DIR}/apps/cli)
target_link_libraries(view_drawing PRIVATE ${CMAKE_DL_LIBS})
