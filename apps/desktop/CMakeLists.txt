option(GLPICK_DESKTOP "Build the desktop viewer, when GLFW and Dear ImGui are found" ON)
find_package(PkgConfig QUIET)
if(GLPICK_DESKTOP AND GLPICK_RENDER AND PkgConfig_FOUND)
  pkg_check_modules(DESKTOP QUIET IMPORTED_TARGET glfw3>=3.3 glesv2 fontconfig imgui<1.87)
endif()
if(NOT (GLPICK_DESKTOP AND GLPICK_RENDER AND DESKTOP_FOUND))
  message(STATUS "Leaving out the desktop viewer, which needs GLFW, GLES, Fontconfig and Dear ImGui 1.86")
  return()
endif()

# Read when the viewer starts. Without them it falls back on ImGui's own bitmap font.
set(GLPICK_FONT /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf CACHE FILEPATH "The viewer's font")
set(GLPICK_BOLD_FONT /usr/share/fonts/truetype/dejavu/DejaVuSans-Bold.ttf CACHE FILEPATH
  "The viewer's font for headings")

file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
add_executable(glpick_view ${sources})
set_target_properties(glpick_view PROPERTIES OUTPUT_NAME glpick-view
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(glpick_view PRIVATE GLFW_INCLUDE_NONE
  DESKTOP_FONT="${GLPICK_FONT}" DESKTOP_BOLD_FONT="${GLPICK_BOLD_FONT}")
find_package(Threads REQUIRED)
target_link_libraries(glpick_view PRIVATE glpick_app_common PkgConfig::DESKTOP Threads::Threads)
