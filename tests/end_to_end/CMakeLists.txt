# Debian's Python comes first: its packages are the ones that setup/test.apt names.
find_program(TEST_PYTHON python3 HINTS /usr/bin REQUIRED)

file(GLOB test_files CONFIGURE_DEPENDS *_test.py)
foreach(test_file IN LISTS test_files)
  cmake_path(GET test_file STEM name)
  add_test(NAME end_to_end.${name}
    COMMAND ${TEST_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${test_file})
  set_tests_properties(end_to_end.${name} PROPERTIES TIMEOUT 900
    ENVIRONMENT SPLATLIGHT_BUILD=${PROJECT_BINARY_DIR}
    SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in")
endforeach()
