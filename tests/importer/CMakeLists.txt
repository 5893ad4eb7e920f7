find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ENCODERS REQUIRED IMPORTED_TARGET stb draco)

splatlight_test(import_test
  SOURCES collada_test.cc fbx_test.cc gltf_damage_test.cc gltf_meaning_test.cc gltf_test.cc
          obj_test.cc ply_stl_test.cc process_test.cc shared_formats_test.cc splatscene_test.cc
          support.cc
  LIBRARIES splatlight_loading meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json
            PkgConfig::ENCODERS)
set_source_files_properties(support.cc PROPERTIES
  COMPILE_DEFINITIONS IMPORTER="$<TARGET_FILE:splatlight-import>")
target_compile_options(import_test PRIVATE -O0)
