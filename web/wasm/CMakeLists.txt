# The library as bare wasm modules, with no JavaScript of Emscripten's. tools/build.js runs this,
# after it has named them in GLPICK_WASM_MODULES and listed in NAME.exports what each one's scripts call.
cmake_minimum_required(VERSION 3.21)
project(glpick_web LANGUAGES C CXX)

get_filename_component(root ../.. ABSOLUTE)
# With -Oz, emcc would inline nothing at all, which is both slower and larger.
set(compile_options -Oz -finline-functions -flto)
set(link_options -Oz -flto)
if(GLPICK_WASM_QUICK)
  set(compile_options -O1)
  set(link_options -O0 -sASSERTIONS=0)
endif()
add_compile_options(${compile_options} -msimd128 -mnontrapping-fptoint -msign-ext -DNDEBUG)
add_subdirectory(${root} glpick EXCLUDE_FROM_ALL)

# A pick and a load spend their time in these. Everything else is built for size alone.
get_target_property(hot glpick_objects SOURCES)
list(FILTER hot INCLUDE REGEX "\\.simd\\.c$|/(query|parse|deform)\\.c(pp)?$")
list(FILTER hot EXCLUDE REGEX "/model/query\\.c$")
if(NOT GLPICK_WASM_QUICK)
  set_property(SOURCE ${hot} TARGET_DIRECTORY glpick_objects APPEND PROPERTY COMPILE_OPTIONS -Os)
endif()

add_library(glue OBJECT glue.c runtime.c)
target_include_directories(glue PRIVATE ${root}/include)
target_compile_options(glue PRIVATE -Wall -Wextra -Werror)
set_source_files_properties(runtime.c PROPERTIES COMPILE_OPTIONS "-fno-lto;-fno-builtin;-mbulk-memory")

# Fetched only for a model that needs it, so it is built for speed. It exports what codecs.c marks.
file(GLOB decoders CONFIGURE_DEPENDS ${root}/src/codec/*.c)
add_executable(codecs codecs.c runtime.c ${decoders} ${root}/src/base/error.c ${root}/src/base/memory.c)
target_include_directories(codecs PRIVATE ${root}/include ${root}/src)
target_compile_options(codecs PRIVATE $<$<NOT:$<BOOL:${GLPICK_WASM_QUICK}>>:-O2>)
target_link_options(codecs PRIVATE -sTOTAL_STACK=128KB -sEXPORTED_FUNCTIONS=_malloc,_free,_gp_status_name)

# For glpick/three. It exports what three.c marks.
add_executable(three three.c runtime.c)
target_include_directories(three PRIVATE ${root}/include ${root}/src)
target_compile_options(three PRIVATE -Wall -Wextra -Werror)
target_link_libraries(three PRIVATE glpick_objects)
target_link_options(three PRIVATE -sTOTAL_STACK=256KB -sEXPORTED_FUNCTIONS=_malloc,_free --profiling-funcs)

foreach(module codecs three)
  set_target_properties(${module} PROPERTIES SUFFIX .wasm LINKER_LANGUAGE C)
  target_link_options(${module} PRIVATE ${link_options} -msimd128 --no-entry -sSTANDALONE_WASM
    -sMALLOC=emmalloc -sSUPPORT_ERRNO=0 -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=1MB
    -sERROR_ON_UNDEFINED_SYMBOLS=0 -sWARN_ON_UNDEFINED_SYMBOLS=0 -Wl,--wrap=emscripten_resize_heap)
endforeach()

foreach(module ${GLPICK_WASM_MODULES})
  set(exports ${CMAKE_BINARY_DIR}/${module}.exports)
  add_executable(${module} $<TARGET_OBJECTS:glue>)
  target_link_libraries(${module} PRIVATE glpick_objects)
  set_target_properties(${module} PROPERTIES SUFFIX .wasm LINK_DEPENDS ${exports} LINKER_LANGUAGE C)
  target_link_options(${module} PRIVATE ${link_options} -msimd128 --no-entry -sSTANDALONE_WASM
    -sWASM_BIGINT -sMALLOC=emmalloc -sSUPPORT_ERRNO=0 -sALLOW_MEMORY_GROWTH -sTOTAL_STACK=512KB
    -sINITIAL_MEMORY=2MB -sERROR_ON_UNDEFINED_SYMBOLS=0 -sWARN_ON_UNDEFINED_SYMBOLS=0
    -sEXPORTED_FUNCTIONS=@${exports} -Wl,--wrap=emscripten_resize_heap --profiling-funcs)
endforeach()
