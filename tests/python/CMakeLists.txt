if(NOT TARGET glpick_python)
  return()
endif()

file(GLOB suites CONFIGURE_DEPENDS test_*.py)
foreach(suite ${suites})
  get_filename_component(module ${suite} NAME_WE)
  string(REPLACE test_ python_ name ${module})
  add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider ${suite})
  set_tests_properties(${name} PROPERTIES LABELS python
    ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endforeach()
