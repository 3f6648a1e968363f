#include <zip.h>

#include <utility>

#include "engine/buffer.hpp"
#include "engine/data/npy.hpp"

namespace rngscope {
namespace {

constexpr std::string_view member_ending = ".npy";

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

Archive open_archive(std::string_view file) {
  zip_source_t* const source = zip_source_buffer_create(file.data(), file.size(), 0, nullptr);
  Archive archive(zip_open_from_source(source, ZIP_RDONLY, nullptr), zip_discard);
  if (archive) return archive;
  zip_source_free(source);
  throw Error("it is a zip archive that is damaged or cut short");
}

}  // namespace

bool starts_like_npz(std::string_view file) { return file.starts_with("PK\3\4"); }

std::vector<std::string> npz_array_names(std::string_view file) {
  const Archive archive = open_archive(file);
  std::vector<std::string> names;
  for (zip_int64_t at = 0; at < zip_get_num_entries(archive.get(), 0); ++at) {
    const char* const stored = zip_get_name(archive.get(), at, 0);
    if (const std::string_view name = stored != nullptr ? stored : ""; name.ends_with(member_ending))
      names.emplace_back(name.substr(0, name.size() - member_ending.size()));
  }
  if (names.empty()) {
    throw Error(
        "it is a zip archive with no NumPy array in it; save a tensor with numpy.save, and a spreadsheet as "
        "CSV");
  }
  return names;
}

NumberArray read_npz(std::string_view file, const std::string& name) {
  const Archive archive = open_archive(file);
  const std::string member = name + std::string(member_ending);
  zip_stat_t status{};
  zip_stat(archive.get(), member.c_str(), 0, &status);
  require_memory(Backend::cpu, status.size);
  const auto bytes = std::make_shared<const Buffer<char>>(Backend::cpu, status.size);
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> opened(zip_fopen(archive.get(), member.c_str(), 0),
                                                                  zip_fclose);
  // The checksum is compared when a read reaches the end.
  char beyond = 0;
  if (!opened || std::cmp_not_equal(zip_fread(opened.get(), bytes->data(), status.size), status.size) ||
      zip_fread(opened.get(), &beyond, 1) != 0)
    throw Error("its array '{:.60}' is damaged", name);
  NumberArray array = read_npy({bytes->data(), status.size});
  array.owner = bytes;
  return array;
}

}  // namespace rngscope
