# What the command line and the desktop viewer share.
file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
add_library(glpick_app_common STATIC ${sources})
target_include_directories(glpick_app_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(glpick_app_common PUBLIC glpick::glpick m)

find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(APP_SPNG QUIET IMPORTED_TARGET spng)
endif()
if(APP_SPNG_FOUND)
  target_link_libraries(glpick_app_common PRIVATE PkgConfig::APP_SPNG)
  target_compile_definitions(glpick_app_common PRIVATE APP_HAVE_PNG)
endif()
