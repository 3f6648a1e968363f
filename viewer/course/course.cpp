#include "course/course.hpp"

#include <algorithm>

#include "base/folders.hpp"
#include "base/text.hpp"
#include "course/fields.hpp"

namespace rngscope {
namespace {

// In both places, by name.
std::vector<Path> entries(const Path& within) {
  std::vector<Path> found;
  for (const Path& root : {resource_folder(), data_folder()}) {
    std::error_code missing;
    for (const Path& entry : std::filesystem::directory_iterator(root / within, missing))
      found.push_back(entry);
  }
  std::ranges::stable_sort(found, {}, &Path::filename);
  return found;
}

std::vector<Term> read_glossary(const Path& file) {
  std::vector<Term> glossary;
  for (const Passage& passage : parse_markdown(read_text(file))) {
    const std::string text = plain_text(passage.spans);
    if (passage.marker == "##") {
      glossary.emplace_back();
      for (const std::string_view name : split(text, ',')) glossary.back().names.emplace_back(trim(name));
    } else if (!glossary.empty()) {
      glossary.back().definition += text;
    }
  }
  return glossary;
}

Playlist read_playlist(const Path& file, const Course& course) {
  const toml::table table = parse_toml(read_text(file), file.string());
  const Fields fields(table, file, {"title", "steps"});
  Playlist playlist{file.stem(), fields.text_or("title", file.stem()), {}};
  for (const std::string& address : fields.texts("steps")) {
    try {
      playlist.steps.push_back(course.find_step(address));
    } catch (const Error& error) {
      throw Error("{}:{}: {}", file.string(),
                  table["steps"][playlist.steps.size()].node()->source().begin.line, error.what());
    }
  }
  if (playlist.steps.empty()) fields.fail("steps", "a playlist needs steps = [\"LESSON/STEP\", ...]");
  return playlist;
}

}  // namespace

std::size_t Course::find_lesson(std::string_view name) const {
  std::vector<std::string> ids;
  for (const Lesson& lesson : lessons) {
    const std::size_t dash = lesson.id.find('-');
    const auto number = parse_count(std::string_view(lesson.id).substr(0, dash));
    if (number && (number == parse_count(name) || lesson.id.substr(dash + 1) == name)) return ids.size();
    ids.push_back(lesson.id);
  }
  return find_name("lesson", name, ids);
}

Position Course::find_step(std::string_view address) const {
  const std::vector<std::string_view> parts = split(trim(address), '/');
  const std::size_t lesson = find_lesson(parts.front());
  if (parts.size() == 1) return {lesson, 0};
  std::vector<std::string> ids;
  std::ranges::transform(lessons[lesson].steps, std::back_inserter(ids), &Step::id);
  const auto number = parse_count(parts.back());
  return {lesson, number && *number >= 1 && *number <= ids.size() ? *number - 1
                                                                  : find_name("step", parts.back(), ids)};
}

std::string Course::address(Position position) const {
  return lessons[position.lesson].id + "/" + step(position).id;
}

Playlist Course::find_playlist(const std::string& name) const {
  if (ending_of(name) == ".toml") return read_playlist(name, *this);
  std::vector<std::string> ids;
  std::ranges::transform(playlists, std::back_inserter(ids), &Playlist::id);
  return playlists[find_name("playlist", name, ids)];
}

Course load_course() {
  Course course;
  const auto attempt = [&](const auto& load) {
    try {
      load();
    } catch (const std::exception& error) {
      course.problems.emplace_back(error.what());
    }
  };
  // A folder that someone has added beside them must not pass for one of rngscope's own.
  std::string shipped;
  attempt([&] { shipped = read_text(resource_folder() / "lessons/shipped.txt"); });
  attempt([&] { course.glossary = read_glossary(resource_folder() / "lessons/glossary.md"); });
  for (const Path& folder : entries("lessons")) {
    if (std::error_code unreadable;
        !std::filesystem::is_directory(folder, unreadable) || folder.filename() == "playlists")
      continue;
    attempt([&] {
      Lesson lesson = read_lesson(folder, course.glossary);
      if (std::ranges::count(course.lessons, lesson.id, &Lesson::id) != 0)
        throw Error("{}: another lesson has this folder's name", folder.string());
      lesson.trusted = is_shipped(folder) && std::ranges::count(split(shipped, '\n'), lesson.id) != 0;
      course.lessons.push_back(std::move(lesson));
    });
  }
  for (const Path& file : entries("lessons/playlists")) {
    if (ending_of(file) == ".toml") attempt([&] { course.playlists.push_back(read_playlist(file, course)); });
  }
  return course;
}

}  // namespace rngscope
