find_package(Python3 QUIET COMPONENTS Interpreter)

function(add_desktop_test name program)
  if(TARGET ${program} AND Python3_FOUND)
    add_test(NAME desktop_${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
    set_tests_properties(desktop_${name} PROPERTIES LABELS desktop ENVIRONMENT GLPICK_BUILD=${PROJECT_BINARY_DIR})
  endif()
endfunction()

add_desktop_test(window glpick_view)
add_desktop_test(review glpick_view)
add_desktop_test(embed example_embed)
