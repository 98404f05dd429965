glpick_add_sources()

# Declares the option GLPICK_<codec>, which is on where the library is found.
function(glpick_codec codec header library package)
  if(NOT CMAKE_CROSSCOMPILING OR GLPICK_${codec})
    find_path(GLPICK_${codec}_INCLUDE ${header})
    find_library(GLPICK_${codec}_LIBRARY ${library})
  endif()
  set(found OFF)
  if(GLPICK_${codec}_INCLUDE AND GLPICK_${codec}_LIBRARY)
    set(found ON)
  endif()
  option(GLPICK_${codec} "Decode with lib${library}" ${found})
  if(NOT GLPICK_CODECS OR NOT GLPICK_${codec})
    return()
  elseif(NOT found)
    message(FATAL_ERROR "GLPICK_${codec} is on, and lib${library} was not found: install ${package}")
  endif()
  target_compile_definitions(glpick_objects PUBLIC GPI_HAVE_${codec})
  target_include_directories(glpick_objects SYSTEM PRIVATE ${GLPICK_${codec}_INCLUDE})
  target_link_libraries(glpick_objects PUBLIC ${GLPICK_${codec}_LIBRARY})
endfunction()

glpick_codec(PNG spng.h spng libspng-dev)
glpick_codec(JPEG turbojpeg.h turbojpeg libturbojpeg0-dev)
glpick_codec(WEBP webp/decode.h webp libwebp-dev)
glpick_codec(ZSTD zstd.h zstd libzstd-dev)
glpick_codec(DRACO draco/compression/decode.h draco libdraco-dev)

# Draco reports a failed allocation by throwing.
set_source_files_properties(draco.cpp TARGET_DIRECTORY glpick_objects
  PROPERTIES COMPILE_OPTIONS -fexceptions)
