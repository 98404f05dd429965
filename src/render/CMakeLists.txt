glpick_add_sources()
foreach(folder resources draw passes id)
  add_subdirectory(${folder})
endforeach()

file(GLOB shaders CONFIGURE_DEPENDS shaders/*.glsl)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded/shaders.inc)
add_custom_command(OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/shaders -DOUTPUT=${embedded}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${shaders} embed.cmake
  COMMENT "Embedding the shaders")
add_custom_target(glpick_shaders DEPENDS ${embedded})
add_dependencies(glpick_objects glpick_shaders)
target_include_directories(glpick_objects PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
