# The library as two bare wasm modules, with no JavaScript of Emscripten's. tools/build.js runs
# this, after it has listed in picker.exports and viewer.exports what each bundle calls.
cmake_minimum_required(VERSION 3.21)
project(glpick_web LANGUAGES C CXX)

set(root ${CMAKE_CURRENT_SOURCE_DIR}/../..)
add_compile_options(-Oz -flto -msimd128 -mnontrapping-fptoint -msign-ext -DNDEBUG)
add_subdirectory(${root} glpick EXCLUDE_FROM_ALL)

# Everything else is built for size.
file(STRINGS hot-sources.txt patterns REGEX "^[^#]")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS hot-sources.txt)
list(TRANSFORM patterns PREPEND ${root}/src/)
file(GLOB hot_sources CONFIGURE_DEPENDS ${patterns})
foreach(source ${hot_sources})
  get_filename_component(source ${source} ABSOLUTE)
  set_property(SOURCE ${source} TARGET_DIRECTORY glpick_objects APPEND PROPERTY COMPILE_OPTIONS -O2)
endforeach()

add_library(glue OBJECT glue.c runtime.c)
target_include_directories(glue PRIVATE ${root}/include)
target_compile_options(glue PRIVATE -Wall -Wextra -Werror)
set_source_files_properties(runtime.c PROPERTIES COMPILE_OPTIONS "-fno-lto;-fno-builtin;-mbulk-memory")

foreach(module picker viewer)
  set(exports ${CMAKE_BINARY_DIR}/${module}.exports)
  add_executable(${module} $<TARGET_OBJECTS:glue>)
  target_link_libraries(${module} PRIVATE glpick_objects)
  set_target_properties(${module} PROPERTIES SUFFIX .wasm LINK_DEPENDS ${exports} LINKER_LANGUAGE C)
  target_link_options(${module} PRIVATE -Oz -flto -msimd128 --no-entry -sSTANDALONE_WASM
    -sWASM_BIGINT -sMALLOC=emmalloc -sSUPPORT_ERRNO=0 -sALLOW_MEMORY_GROWTH -sTOTAL_STACK=512KB
    -sINITIAL_MEMORY=2MB -sERROR_ON_UNDEFINED_SYMBOLS=0 -sWARN_ON_UNDEFINED_SYMBOLS=0
    -sEXPORTED_FUNCTIONS=@${exports} -Wl,--wrap=emscripten_resize_heap
    $<$<BOOL:${GLPICK_WASM_NAMES}>:--profiling-funcs>)
endforeach()
