include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Appends to `flags` the linker's flags for some libraries and targets, so that neither the CMake
# package nor the pkg-config file has to look for the codecs again.
function(glpick_link_flags)
  foreach(item ${ARGN})
    if(TARGET ${item})
      get_target_property(type ${item} TYPE)
      set(file "")
      if(NOT type STREQUAL "INTERFACE_LIBRARY")
        get_target_property(file ${item} LOCATION)
      endif()
      get_property(further TARGET ${item} PROPERTY INTERFACE_LINK_LIBRARIES)
      glpick_link_flags(${file} ${further})
    elseif(item MATCHES "^(/.*)/lib([^/]+)\\.(so[.0-9]*|a)$")
      if(NOT CMAKE_MATCH_1 IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
        list(APPEND flags -L${CMAKE_MATCH_1})
      endif()
      list(APPEND flags -l${CMAKE_MATCH_2})
    elseif(item MATCHES "^-")
      list(APPEND flags ${item})
    elseif(item MATCHES "^[A-Za-z0-9_+]+$")
      list(APPEND flags -l${item})
    endif()
  endforeach()
  set(flags ${flags} PARENT_SCOPE)
endfunction()

get_target_property(dependencies glpick_objects LINK_LIBRARIES)
set(flags "")
glpick_link_flags(${dependencies})
list(REMOVE_DUPLICATES flags)
list(JOIN flags " " static_flags)

# The static library is one object in which only the public functions are global, so that nothing
# in it, RapidJSON's templates included, can clash with the program that links it.
set(object ${PROJECT_BINARY_DIR}/glpick.o)
add_custom_command(OUTPUT ${object} DEPENDS glpick_objects VERBATIM
  COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -o ${object}
    -Wl,--force-group-allocation,--whole-archive $<TARGET_FILE:glpick_objects>
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=gp_* ${object})
add_library(glpick_static STATIC ${object})
target_link_libraries(glpick_static INTERFACE ${flags})
set_target_properties(glpick_static PROPERTIES OUTPUT_NAME glpick EXPORT_NAME static
  LINKER_LANGUAGE C ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

install(TARGETS glpick_shared glpick_static EXPORT glpick
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/glpick TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/glpick)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/glpick-config-version.cmake
  COMPATIBILITY AnyNewerVersion)
install(EXPORT glpick FILE glpick-config.cmake NAMESPACE glpick:: DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/glpick-config-version.cmake DESTINATION ${package_folder})

# Its paths are relative to itself, since the prefix may be given as late as `cmake --install`.
file(RELATIVE_PATH headers_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${CMAKE_CURRENT_LIST_DIR}/glpick.pc.in ${PROJECT_BINARY_DIR}/glpick.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/glpick.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
