add_subdirectory(../common common)

file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
add_executable(glpick_cli ${sources})
set_target_properties(glpick_cli PROPERTIES
  OUTPUT_NAME glpick RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(glpick_cli PRIVATE CLI_RENDER=$<BOOL:${GLPICK_RENDER}>)
target_link_libraries(glpick_cli PRIVATE glpick_app_common $<TARGET_NAME_IF_EXISTS:glpick_headless>)

find_package(ZLIB QUIET)
if(ZLIB_FOUND)
  target_link_libraries(glpick_cli PRIVATE ZLIB::ZLIB)
endif()
target_compile_definitions(glpick_cli PRIVATE CLI_ZLIB=$<BOOL:${ZLIB_FOUND}>)
