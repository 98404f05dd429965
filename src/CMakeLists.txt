# Tests link these objects, whose internal functions a shared library would hide.
add_library(glpick_objects STATIC)
target_include_directories(glpick_objects PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(glpick_objects PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-rtti>")
# Symbols that gcc marks as unique could not be made local in the static library.
target_compile_options(glpick_objects PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-gnu-unique>)

set(GLPICK_EXTRA_ISAS "")
if(NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  # A project that knows only C links with the C compiler, which leaves the C++ runtime out.
  set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(REMOVE_ITEM cxx_runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
  target_link_libraries(glpick_objects PUBLIC Threads::Threads m ${cxx_runtime})
  list(APPEND GLPICK_EXTRA_ISAS scalar)
  target_compile_definitions(glpick_objects PUBLIC GPI_HAVE_SCALAR)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND GLPICK_EXTRA_ISAS avx2)
    target_compile_definitions(glpick_objects PUBLIC GPI_HAVE_AVX2)
  endif()
endif()

foreach(folder base json geometry bvh codec model gltf io scene accel hit query proximity raster tools)
  add_subdirectory(${folder})
endforeach()
if(GLPICK_RENDER)
  add_subdirectory(gl)
  add_subdirectory(render)
  add_subdirectory(view)
endif()

if(GLPICK_INSTALL)
  # A program that links the static library can then drop what it does not call.
  target_compile_options(glpick_objects PRIVATE -ffunction-sections -fdata-sections)
endif()
