glpick_add_sources()

# The JSON libraries are headers only, so a cross build can use the host's. They are linked into a
# folder of their own, because the folder that they lie in also holds the host's C library.
set(json_headers ${CMAKE_CURRENT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${json_headers})
foreach(header rapidjson/reader.h fast_float/fast_float.h)
  get_filename_component(library ${header} DIRECTORY)
  find_path(GLPICK_${library}_INCLUDE ${header} PATHS /usr/include /usr/local/include
    NO_CMAKE_FIND_ROOT_PATH)
  if(NOT GLPICK_${library}_INCLUDE)
    message(FATAL_ERROR "${header} was not found: install rapidjson-dev and libfast-float-dev")
  endif()
  file(CREATE_LINK ${GLPICK_${library}_INCLUDE}/${library} ${json_headers}/${library} SYMBOLIC)
endforeach()
target_include_directories(glpick_objects SYSTEM PRIVATE ${json_headers})
