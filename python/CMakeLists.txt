# Only a wheel takes the stable ABI, which nanobind has from Python 3.12 on.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_folder OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
include(${nanobind_folder}/nanobind-config.cmake)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(glpick_python STABLE_ABI NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(glpick_python PRIVATE glpick::glpick glpick_headless)
target_link_options(glpick_python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(glpick_python PROPERTIES OUTPUT_NAME _native)
add_dependencies(glpick_python glpick_cli)

# The project's warnings are not for nanobind's own sources.
foreach(library nanobind-static nanobind-static-abi3 nanobind-static-ft)
  if(TARGET ${library})
    target_compile_options(${library} PRIVATE -w)
  endif()
endforeach()

if(SKBUILD)
  install(TARGETS glpick_python DESTINATION glpick)
  install(TARGETS glpick_cli DESTINATION glpick/bin)
  # The repaired wheel carries these, so it needs their licences.
  foreach(package libspng-dev libturbojpeg0-dev libwebp-dev libzstd-dev libdraco-dev rapidjson-dev
      libfast-float-dev)
    install(FILES /usr/share/doc/${package}/copyright OPTIONAL
      DESTINATION ${SKBUILD_METADATA_DIR}/licenses RENAME ${package})
  endforeach()
  return()
endif()

# With this folder on PYTHONPATH, the package works without being installed.
set(package ${CMAKE_CURRENT_BINARY_DIR}/glpick)
set_target_properties(glpick_python PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(GLOB stale ${package}/*.py)
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/glpick glpick/*.py)
file(REMOVE ${package}/bin/glpick ${stale})
file(MAKE_DIRECTORY ${package}/bin)
file(CREATE_LINK ${PROJECT_BINARY_DIR}/glpick ${package}/bin/glpick SYMBOLIC)
foreach(module ${modules})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/glpick/${module} ${package}/${module} SYMBOLIC)
endforeach()
