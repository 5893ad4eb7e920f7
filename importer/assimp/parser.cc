#include "importer/assimp/parser.h"

#include <assimp/BaseImporter.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>

#include <assimp/Importer.hpp>
#include <utility>

#include "importer/text.h"

namespace splatlight::importer::assimp {
namespace {

class MemoryOnly : public Assimp::IOSystem {
 public:
  MemoryOnly(std::string name, std::string_view file) : name_(std::move(name)), file_(file) {}

  bool Exists(const char* name) const override { return name == name_; }
  [[nodiscard]] char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    if (name != name_) return nullptr;
    return new Assimp::MemoryIOStream(reinterpret_cast<const uint8_t*>(file_.data()), file_.size());
  }
  void Close(Assimp::IOStream* stream) override { delete stream; }

 private:
  std::string name_;
  std::string_view file_;
};

/// Assimp would otherwise try each of its fifty parsers on a file that the right one refuses.
void keep_only_the_parser_of(const std::string& extension, Assimp::Importer& importer) {
  const Assimp::BaseImporter* wanted = importer.GetImporter(extension.c_str());
  for (size_t i = importer.GetImporterCount(); i-- > 0;) {
    Assimp::BaseImporter* parser = importer.GetImporter(i);
    if (parser != wanted && importer.UnregisterLoader(parser) == aiReturn_SUCCESS) delete parser;
  }
}

}  // namespace

std::unique_ptr<aiScene> parse(const std::string& extension, std::string_view file) {
  const std::string name = "file" + extension;
  Assimp::Importer importer;
  keep_only_the_parser_of(extension, importer);
  importer.SetIOHandler(new MemoryOnly(name, file));
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
  if (importer.ReadFile(name, 0) != nullptr)
    return std::unique_ptr<aiScene>(importer.GetOrphanedScene());
  const std::string_view error = importer.GetErrorString();
  if (error.ends_with("bad_alloc")) throw std::bad_alloc();
  fail("damaged, or not a valid {} file: {}", extension, error);
}

}  // namespace splatlight::importer::assimp
