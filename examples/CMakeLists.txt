add_executable(example_pick pick.c)
target_link_libraries(example_pick PRIVATE glpick::glpick)

find_package(glfw3 QUIET)
find_library(GLPICK_GLES_LIBRARY GLESv2)
if(GLPICK_RENDER AND glfw3_FOUND AND GLPICK_GLES_LIBRARY)
  add_executable(example_embed embed/main.c embed/host.c)
  target_link_libraries(example_embed PRIVATE glpick::glpick glfw ${GLPICK_GLES_LIBRARY} m)
endif()
