if(NOT TARGET glpick_cli OR CMAKE_CROSSCOMPILING)
  return()
endif()

# The first python3 on PATH may be one without the system's NumPy.
foreach(candidate python3 /usr/bin/python3)
  execute_process(COMMAND ${candidate} -c "import numpy" RESULT_VARIABLE failed ERROR_QUIET)
  if(NOT failed)
    set(python ${candidate})
    break()
  endif()
endforeach()
if(NOT python)
  # CTest then names it among the tests that did not run.
  add_test(NAME cli_needs_python3_with_numpy COMMAND false)
  set_tests_properties(cli_needs_python3_with_numpy PROPERTIES DISABLED TRUE)
  return()
endif()

set(environment GLPICK=$<TARGET_FILE:glpick_cli> EXAMPLE_PICK=$<TARGET_FILE:example_pick>
  EXAMPLE_ENGINE=$<TARGET_FILE:example_engine>)
file(GLOB suites CONFIGURE_DEPENDS test_*.py)
foreach(suite ${suites})
  get_filename_component(module ${suite} NAME_WE)
  string(REPLACE test_ cli_ name ${module})
  add_test(NAME ${name} COMMAND ${python} -B -m unittest ${module}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS cli ENVIRONMENT "${environment}")
endforeach()
