# These need files, or the codecs' libraries.
if(CMAKE_CROSSCOMPILING)
  return()
endif()
add_library(native_encoders STATIC support/draco.cpp)
target_link_libraries(native_encoders PRIVATE glpick_objects)
glpick_add_tests(native_encoders)
target_compile_definitions(native_images PRIVATE TESTS_FOLDER="${PROJECT_SOURCE_DIR}/tests")
