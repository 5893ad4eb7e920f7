#include "importer/fbx/records.h"

#include <algorithm>

#include "importer/bytes.h"

namespace splatlight::importer::fbx {
namespace {

constexpr int kMaxNesting = 64;
constexpr size_t kVersionOffset = 23;

bool is_binary(std::string_view file) { return file.starts_with("Kaydara FBX Binary"); }

void check_depth(int depth) {
  if (depth > kMaxNesting)
    throw LimitExceeded(fmt::format("records are nested more than {} deep", kMaxNesting));
}

class BinaryReader {
 public:
  explicit BinaryReader(std::string_view file) : file_(file), is_wide_(version_of(file) >= 7500) {}

  void read_children(Record& parent, size_t parent_end, int depth) {
    check_depth(depth);
    while (at_ < parent_end) {
      const uint64_t end = take_size();
      const uint64_t values = take_size();
      take_size();  // The bytes of those.
      const std::string_view name = take_bytes(take<uint8_t>());
      if (end == 0) return;
      if (end < at_ || end > parent_end) fail("the record '{}' is damaged", name);
      Record& record = parent.children.emplace_back(Record{name});
      for (uint64_t i = 0; i < values; ++i) record.values.push_back(take_value());
      read_children(record, end, depth + 1);
      at_ = std::max<size_t>(at_, end);
    }
  }

 private:
  template <class Number>
  Number take() {
    return number_at<Number>(take_bytes(sizeof(Number)), 0);
  }
  uint64_t take_size() { return is_wide_ ? take<uint64_t>() : take<uint32_t>(); }
  std::string_view take_bytes(size_t count) {
    if (count > file_.size() - at_) fail("the file is truncated");
    return file_.substr(std::exchange(at_, at_ + count), count);
  }

  Value take_value() {
    const auto whole = [](int64_t id) { return Value{.number = double(id), .id = id}; };
    switch (take<char>()) {
      case 'C':
        return whole(take<uint8_t>());
      case 'Y':
        return whole(take<int16_t>());
      case 'I':
        return whole(take<int32_t>());
      case 'L':
        return whole(take<int64_t>());
      case 'F':
        return {.number = take<float>()};
      case 'D':
        return {.number = take<double>()};
      case 'S':
      case 'R':
        return {take_bytes(take<uint32_t>())};
      default:
        take<uint64_t>();  // An array's length and encoding.
        take_bytes(take<uint32_t>());
        return {};
    }
  }

  std::string_view file_;
  bool is_wide_;
  size_t at_ = kVersionOffset + 4;
};

/// A string with its quotes, a brace, a name with its colon, or another word; "" at the end.
std::string_view take_token(std::string_view& text) {
  const auto take = [&](size_t size) {
    return std::exchange(text, text.substr(std::min(size, text.size()))).substr(0, size);
  };
  constexpr std::string_view kBetween = " \t\r\n,";
  for (take(text.find_first_not_of(kBetween)); text.starts_with(';');
       take(text.find_first_not_of(kBetween))) {
    take(text.find_first_of("\r\n"));
  }
  if (text.starts_with('"')) return take(std::min(text.find('"', 1), text.size()) + 1);
  const size_t end = text.find_first_of(" \t\r\n,;{}\":");
  return take(end != text.npos && (end == 0 || text[end] == ':') ? end + 1 : end);
}

void read_text(std::string_view& text, Record& parent, int depth) {
  check_depth(depth);
  for (std::string_view token; !(token = take_token(text)).empty() && token != "}";) {
    if (token.ends_with(':')) {
      parent.children.push_back({token.substr(0, token.size() - 1)});
    } else if (parent.children.empty()) {
      continue;
    } else if (token == "{") {
      read_text(text, parent.children.back(), depth + 1);
    } else if (token.starts_with('*')) {
      text.remove_prefix(std::min(text.find('}'), text.size()));
      take_token(text);
    } else {
      parent.children.back().values.push_back({without_quotes(token),
                                               parse_number<double>(token).value_or(0),
                                               parse_number<int64_t>(token).value_or(0)});
    }
  }
}

}  // namespace

const Record& Record::child(std::string_view wanted) const {
  static const Record none;
  const auto found = std::ranges::find(children, wanted, &Record::name);
  return found != children.end() ? *found : none;
}

int version_of(std::string_view file) {
  if (is_binary(file)) return number_at<int32_t>(file, kVersionOffset);
  file.remove_prefix(std::min(file.find("FBXVersion:"), file.size()));
  take_token(file);
  return parse_number<int>(take_token(file)).value_or(0);
}

Record read_records(std::string_view file) {
  Record root;
  if (is_binary(file)) {
    BinaryReader(file).read_children(root, file.size(), 0);
  } else {
    read_text(file, root, 0);
  }
  return root;
}

}  // namespace splatlight::importer::fbx
