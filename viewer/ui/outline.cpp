#include "ui/outline.hpp"

#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/folders.hpp"

namespace rngscope::outline {
namespace {

const Path& destination() {
  static const Path file = environment_or("RNGSCOPE_OUTLINE", "");
  return file;
}

nlohmann::json& items() {
  static nlohmann::json all;
  return all;
}

}  // namespace

void add(std::string_view name, std::string_view text, ImVec2 min, ImVec2 max) {
  if (destination().empty()) return;
  items()[std::string(name)] = {{"text", text}, {"box", {min.x, min.y, max.x, max.y}}};
}

void add_item(std::string_view name, std::string_view text) {
  if (ImGui::IsItemVisible()) add(name, text, ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
}

void write() {
  if (destination().empty()) return;
  add_fact("frame", std::to_string(ImGui::GetFrameCount()));
  write_file(destination(), items().dump(-1, ' ', false, nlohmann::json::error_handler_t::replace), false);
  items().clear();
}

}  // namespace rngscope::outline
