find_package(absl REQUIRED)
find_package(fmt REQUIRED GLOBAL)
find_package(glm REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Protobuf REQUIRED)
find_package(TBB REQUIRED)
# In this order: Debian's Draco exports its own, older copies of tinygltf and stb.
pkg_check_modules(PARSERS REQUIRED IMPORTED_TARGET tinygltf stb draco assimp pugixml
  libwebp libwebpdemux)
pkg_check_modules(OPENIMAGEIO REQUIRED IMPORTED_TARGET OpenImageIO OpenEXR)

# What the server shares with the importer.
add_custom_command(
  OUTPUT importer.pb.cc
  COMMAND protobuf::protoc -I${CMAKE_CURRENT_SOURCE_DIR}/protocol -I${PROJECT_SOURCE_DIR}/proto
          --cpp_out=. importer.proto
  DEPENDS protocol/importer.proto ${PROJECT_SOURCE_DIR}/proto/splatlight/v1/scene.proto)
add_library(splatlight_import_protocol STATIC
  protocol/channel.cc ${CMAKE_CURRENT_BINARY_DIR}/importer.pb.cc)
target_include_directories(splatlight_import_protocol PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(splatlight_import_protocol SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(splatlight_import_protocol PUBLIC splatlight_messages glm::glm fmt::fmt)

add_library(splatlight-import-images MODULE images/openimageio.cc)
target_include_directories(splatlight-import-images PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(splatlight-import-images PRIVATE PkgConfig::OPENIMAGEIO fmt::fmt glm::glm)
set_target_properties(splatlight-import-images PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/splatlight)

add_library(splatlight_formats STATIC
  files.cc light_units.cc optics.cc output.cc splatscene.cc stl.cc text.cc
  images/decoder.cc images/primaries.cc images/radiance.cc
  meshes/polygons.cc meshes/tangents.cc meshes/triangulate.cc meshes/weld.cc
  phong/material.cc phong/textures.cc
  obj/mtl.cc obj/obj.cc ply/ply.cc ply/table.cc
  assimp/material.cc assimp/mesh.cc assimp/parser.cc assimp/scene.cc
  collada/check.cc collada/holes.cc collada/optics.cc collada/scene.cc
  fbx/objects.cc fbx/optics.cc fbx/records.cc fbx/scene.cc fbx/visibility.cc
  gltf/accessor.cc gltf/animation.cc gltf/document.cc gltf/draco.cc gltf/materials.cc
  gltf/nodes.cc gltf/primitive.cc gltf/scene.cc gltf/views.cc)
# These touch every byte or vertex of a large file.
set_source_files_properties(stl.cc text.cc obj/obj.cc ply/table.cc
  meshes/polygons.cc meshes/tangents.cc PROPERTIES COMPILE_OPTIONS -O2)
target_compile_definitions(splatlight_formats PRIVATE GLM_ENABLE_EXPERIMENTAL
  IMAGE_MODULE="../lib/splatlight/$<TARGET_FILE_NAME:splatlight-import-images>")
target_link_libraries(splatlight_formats PUBLIC splatlight_import_protocol splatlight_common
  absl::hash absl::strings meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json PkgConfig::PARSERS
  TBB::tbb ${CMAKE_DL_LIBS})

add_executable(splatlight-import main.cc)
target_link_libraries(splatlight-import PRIVATE splatlight_formats)
if(SPLATLIGHT_SANITIZE)
  target_compile_definitions(splatlight-import PRIVATE SPLATLIGHT_SANITIZED)
endif()
add_dependencies(splatlight-import splatlight-import-images)
