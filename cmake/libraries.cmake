# The faces of glpick_objects that other code links.

# Programs in this build link its archive as it is, and see only the public headers.
add_library(glpick_public INTERFACE)
target_link_libraries(glpick_public INTERFACE $<LINK_ONLY:glpick_objects>)
target_include_directories(glpick_public INTERFACE ${PROJECT_SOURCE_DIR}/include)

if(GLPICK_INSTALL OR BUILD_SHARED_LIBS)
  set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
  add_library(glpick_shared SHARED $<TARGET_OBJECTS:glpick_objects>)
  target_link_libraries(glpick_shared PRIVATE glpick_objects)
  target_link_options(glpick_shared PRIVATE LINKER:--version-script=${exports},--gc-sections,-Bsymbolic-functions)
  target_include_directories(glpick_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  set_target_properties(glpick_shared PROPERTIES OUTPUT_NAME glpick EXPORT_NAME glpick
    VERSION ${PROJECT_VERSION} SOVERSION 1 LINK_DEPENDS ${exports}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

if(BUILD_SHARED_LIBS AND NOT PROJECT_IS_TOP_LEVEL)
  add_library(glpick::glpick ALIAS glpick_shared)
else()
  add_library(glpick::glpick ALIAS glpick_public)
endif()
