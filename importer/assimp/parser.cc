#include "importer/assimp/parser.h"

#include <assimp/BaseImporter.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>

#include <assimp/Importer.hpp>
#include <span>
#include <utility>

#include "importer/text.h"

namespace splatlight::importer::assimp {
namespace {

class MemoryOnly : public Assimp::IOSystem {
 public:
  MemoryOnly(std::string name, std::string_view file, std::string_view companion)
      : name_(std::move(name)), file_(file), companion_(companion) {}

  bool Exists(const char* name) const override { return name == name_; }
  [[nodiscard]] char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    const std::string_view bytes = name == name_ ? file_ : std::exchange(companion_, {});
    if (bytes.empty()) return nullptr;
    return new Assimp::MemoryIOStream(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  }
  void Close(Assimp::IOStream* stream) override { delete stream; }

 private:
  std::string name_;
  std::string_view file_;
  std::string_view companion_;
};

/// Assimp would otherwise try each of its fifty parsers on a file that the right one refuses.
void keep_only_the_parser_of(const std::string& extension, Assimp::Importer& importer) {
  const Assimp::BaseImporter* wanted = importer.GetImporter(extension.c_str());
  for (size_t i = importer.GetImporterCount(); i-- > 0;) {
    Assimp::BaseImporter* parser = importer.GetImporter(i);
    if (parser != wanted && importer.UnregisterLoader(parser) == aiReturn_SUCCESS) delete parser;
  }
}

/// Triangulation follows indices without checking them.
void check_indices(const aiScene& scene) {
  for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
    for (const aiFace& face : std::span(mesh->mFaces, mesh->HasFaces() ? mesh->mNumFaces : 0)) {
      if (face.mNumIndices == 0) fail("a face has no vertices: the file is damaged or truncated");
      for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
        if (index >= mesh->mNumVertices) fail("the vertex index {} is out of range", index);
      }
    }
  }
}

}  // namespace

std::unique_ptr<aiScene> parse(const std::string& extension, std::string_view file,
                               std::string_view companion) {
  const std::string name = "file" + extension;
  Assimp::Importer importer;
  keep_only_the_parser_of(extension, importer);
  importer.SetIOHandler(new MemoryOnly(name, file, companion));
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
  const aiScene* scene = importer.ReadFile(name, 0);
  if (scene != nullptr) {
    check_indices(*scene);
    scene = importer.ApplyPostProcessing(aiProcess_Triangulate);
  }
  if (scene != nullptr) return std::unique_ptr<aiScene>(importer.GetOrphanedScene());
  const std::string_view error = importer.GetErrorString();
  if (error.ends_with("bad_alloc")) throw std::bad_alloc();
  fail("damaged, or not a valid {} file: {}", extension, error);
}

}  // namespace splatlight::importer::assimp
