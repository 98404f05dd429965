if(CMAKE_CROSSCOMPILING)
  return()
endif()

# Set by run.sh, which also instruments the whole build.
if(GLPICK_FUZZ)
  add_executable(fuzz_target target.c ../support/exercise.c ../support/gltf.c ../support/sample.c
    ../support/test.c)
  target_include_directories(fuzz_target PRIVATE ../support)
  target_compile_definitions(fuzz_target PRIVATE TEST_WITHOUT_MAIN)
  target_link_libraries(fuzz_target PRIVATE glpick_objects -fsanitize=fuzzer)
endif()

add_executable(fuzz_replay replay.c)
target_compile_definitions(fuzz_replay PRIVATE FUZZ_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(fuzz_replay PRIVATE test_support)
add_test(NAME fuzz_replay COMMAND fuzz_replay)
set_tests_properties(fuzz_replay PROPERTIES LABELS fuzz)
