# Too long and too sensitive to a busy machine for CTest: soak.sh runs it.
add_executable(load_test load_test.cc)
set_target_properties(load_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(load_test PRIVATE splatlight_server_harness GTest::gtest_main)
