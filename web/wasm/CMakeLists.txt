# The library as two bare wasm modules, with no JavaScript of Emscripten's. tools/build.js runs
# this, after it has listed in picker.exports and viewer.exports what each bundle calls.
cmake_minimum_required(VERSION 3.21)
project(glpick_web LANGUAGES C CXX)

get_filename_component(root ../.. ABSOLUTE)
# With -Oz, emcc would inline nothing at all, which is both slower and larger.
add_compile_options(-Oz -finline-functions -flto -msimd128 -mnontrapping-fptoint -msign-ext -DNDEBUG)
add_subdirectory(${root} glpick EXCLUDE_FROM_ALL)

# A pick and a load spend their time in these. Everything else is built for size alone.
foreach(source accel/static_search.simd.c accel/query.c accel/search.simd.c accel/outcode_cull.simd.c
  gltf/parse.cpp geometry/scan.simd.c raster/resolve.simd.c scene/deform.c)
  set_property(SOURCE ${root}/src/${source} TARGET_DIRECTORY glpick_objects
    APPEND PROPERTY COMPILE_OPTIONS -Os)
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
