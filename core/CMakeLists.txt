find_package(glm REQUIRED)
find_package(TBB REQUIRED GLOBAL)

add_library(splatlight_core INTERFACE)
target_include_directories(splatlight_core INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(splatlight_core INTERFACE glm::glm TBB::tbb)
