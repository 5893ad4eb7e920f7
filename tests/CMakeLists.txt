find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# splatlight_test(NAME SOURCES ... LIBRARIES ...) adds a GoogleTest program whose property-based
# tests are seeded. SPLATLIGHT_SHARED is the folder of real inputs, which may be absent.
function(splatlight_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${test_SOURCES})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE ${test_LIBRARIES} GTest::gtest_main GTest::gmock rapidcheck)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600
    ENVIRONMENT "RC_PARAMS=seed=1"
    ENVIRONMENT_MODIFICATION "SPLATLIGHT_SHARED=set:${PROJECT_SOURCE_DIR}/../shared")
endfunction()

add_subdirectory(common)
add_subdirectory(core)
add_subdirectory(importer)
add_subdirectory(server)
add_subdirectory(soak)
add_subdirectory(client)
add_subdirectory(end_to_end)
add_subdirectory(bench)
