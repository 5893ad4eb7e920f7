# Debian's Python comes first: its packages are the ones that setup/test.apt names.
find_program(TEST_PYTHON python3 HINTS /usr/bin REQUIRED)

# Each function is a test of its own, so that one that skips cannot hide among those that pass.
file(GLOB test_files CONFIGURE_DEPENDS *_test.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${test_files})
foreach(test_file IN LISTS test_files)
  cmake_path(GET test_file STEM stem)
  file(READ ${test_file} text)
  string(REGEX MATCHALL "def test_[A-Za-z0-9_]+" functions "${text}")
  list(TRANSFORM functions REPLACE "^def " "")
  foreach(function IN LISTS functions)
    set(name end_to_end.${stem}.${function})
    add_test(NAME ${name}
      COMMAND ${TEST_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${test_file}::${function})
    # A match hides failures too, so it must be of a summary that names none.
    set_tests_properties(${name} PROPERTIES TIMEOUT 900
      ENVIRONMENT SPLATLIGHT_BUILD=${PROJECT_BINARY_DIR}
      SKIP_REGULAR_EXPRESSION "\n([0-9]+ passed, )?[0-9]+ skipped(, [0-9]+ warnings?)? in")
  endforeach()
endforeach()
