// What the README and docs/ show must work.
#include <algorithm>
#include <regex>

#include "base/folders.hpp"
#include "base/text.hpp"
#include "support/window_driver.hpp"

namespace rngscope::tests {
namespace {

std::vector<Path> pages() {
  std::vector<Path> all{checkout() / "README.md"};
  for (const Path& page : std::filesystem::directory_iterator(checkout() / "docs")) all.push_back(page);
  return all;
}

std::vector<std::string> fenced(const Path& page, const std::string& language) {
  std::vector<std::string> blocks;
  const std::string text = read_text(page);
  const std::string fence = "```" + language + "\n";
  for (std::size_t at = 0; (at = text.find(fence, at)) != std::string::npos;) {
    at += fence.size();
    blocks.push_back(text.substr(at, text.find("```", at) - at));
  }
  return blocks;
}

using Pages = Sandbox;

TEST_F(Pages, LinksLeadToFiles) {
  const std::regex link(R"(\]\(([^)#:]+)(#[^)]*)?\))");
  for (const Path& page : pages()) {
    const std::string text = read_text(page);
    for (std::sregex_iterator found(text.begin(), text.end(), link), end; found != end; ++found) {
      EXPECT_TRUE(std::filesystem::exists(page.parent_path() / found->str(1)))
          << page << ": " << found->str(1);
    }
  }
}

TEST_F(Pages, ThePortedProgramIsSoundAndTheSceneOpens) {
  write("port.cu", fenced(checkout() / "docs/kernels.md", "cuda").back());
  EXPECT_THAT(output({"check", "port.cu"}), HasSubstr("No flaw found"));
  write("scene.toml", fenced(checkout() / "docs/viewer.md", "toml").at(0));
  EXPECT_FALSE(render_csv({"scene.toml", "--picture", "scatter"}).empty());
}

using Manual = WindowDriver;
ON_BOTH_BACKENDS(Manual);

TEST_P(Manual, CommandsWork) {
  write("mine.cu", read_text(resource_folder() / "lessons/03-every-thread/solution.cu"));
  int commands = 0;
  for (const Path& page : pages()) {
    for (const std::string& block : fenced(page, "sh")) {
      for (const std::string_view whole : split(trim(block), '\n')) {
        // Of a pipeline, rngscope's part. The course's tests write the handout.
        const std::string_view line = trim(whole.substr(0, whole.find_first_of("#|")));
        if (!line.starts_with("rngscope") || line.starts_with("rngscope handout")) continue;
        SCOPED_TRACE(whole);
        ++commands;
        const std::vector<std::string_view> words = split(line, ' ');
        if (words.size() == 1 || words[1] == "view") {
          start(Words(words.begin() + std::min<std::ptrdiff_t>(2, std::ssize(words)), words.end()));
          kill_viewer();
          continue;
        }
        const Outcome outcome = execute(
            {"sh", "-c", "\"$0\"" + std::string(line.substr(8)) + " | head -c 100000", rngscope_program()});
        EXPECT_THAT(outcome.err, Not(HasSubstr("rngscope:")));
      }
    }
  }
  EXPECT_GT(commands, 15);
}

// `./run pictures` keeps them.
TEST_P(Manual, PicturesCanBeTaken) {
  const Path folder = environment_or("RNGSCOPE_PICTURES", path("pictures").string());
  std::filesystem::create_directories(folder);
  const auto take = [&](const std::string& name) {
    xdotool({"mousemove", "3", "3"});
    press("F12");
    name_file(name);
    wait_for("notice", name);
    EXPECT_GT(read(name).size(), 30000);
    std::filesystem::copy_file(path(name), folder / name, std::filesystem::copy_options::overwrite_existing);
  };
  start({"seed-plus-thread"});
  wait_for("verdict", "draws 0–1");
  wait_for("reference 3 caption", "furthest");
  take("viewer.png");
  start({"--lesson", "5/what-will-the-estimate-be"});
  click("choice A");
  wait_for("verdict", "FLAWED");
  wait_for("picture 1 caption", "π");
  take("lesson.png");
}

}  // namespace
}  // namespace rngscope::tests
