file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC support)
target_link_libraries(test_support PUBLIC glpick_objects)

# Makes a test of each C file in the calling folder, linked with any further arguments.
# The target FOLDER_tests builds them all.
function(glpick_add_tests)
  get_filename_component(group ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  add_custom_target(${group}_tests)
  foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${group}_${name} ${source})
    target_link_libraries(${group}_${name} PRIVATE ${ARGN} test_support)
    add_dependencies(${group}_tests ${group}_${name})
    add_test(NAME ${group}_${name} COMMAND ${group}_${name})
    set_tests_properties(${group}_${name} PROPERTIES LABELS ${group})
  endforeach()
endfunction()

# Each folder decides for itself whether this build can run it.
file(GLOB groups CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(group ${groups})
  get_filename_component(folder ${group} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
