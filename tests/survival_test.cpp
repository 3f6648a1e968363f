// Seeded abuse. RNGSCOPE_TEST_EFFORT multiplies it; `./run sanitize` runs it under the sanitizers.
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "base/cuda_syntax.hpp"
#include "base/folders.hpp"
#include "base/text.hpp"
#include "course/course.hpp"
#include "course/progress.hpp"
#include "engine/data/npy.hpp"
#include "engine/source.hpp"
#include "live/document.hpp"
#include "live/wire.hpp"
#include "scene/scene_file.hpp"
#include "scene/setting_table.hpp"
#include "support/window_driver.hpp"

namespace rngscope::tests {
namespace {

std::uint64_t effort() { return parse_count(environment_or("RNGSCOPE_TEST_EFFORT", "1")).value_or(1); }

const Words extremes{
    "0",    "1",    "2",   "-1",   "3",   "7", "255", "1024", "2^16", "2^24", "2^28",
    "2^32", "2^64", "1e9", "0x10", "1.5", "",  "x",   "0:1",  "5:2",  "all",  "9223372036854775807"};

class Fuzzing : public Sandbox {
 protected:
  // `read` may refuse what it is given with an Error, and must do nothing worse.
  void fuzz(const std::string& original, int rounds, const std::function<void(const std::string&)>& read) {
    ASSERT_NO_THROW(read(original));
    int refused = 0;
    for (std::uint64_t round = 0; round < rounds * effort(); ++round) {
      std::string bytes = original;
      for (auto edits = 1 + random_() % 3; edits > 0; --edits) mutate(bytes);
      try {
        read(bytes);
      } catch (const Error&) {
        ++refused;
      } catch (const std::exception& error) {
        FAIL() << error.what() << " for: " << bytes;
      }
    }
    EXPECT_GT(refused, 0);
  }

 private:
  void mutate(std::string& bytes) {
    const std::size_t at = random_() % (bytes.size() + 1);
    const std::size_t digit = std::min(bytes.find_first_of("0123456789", at), bytes.size());
    switch (random_() % 6) {
      case 0: bytes.erase(at, random_() % 12); break;
      case 1: bytes.insert(at, 1, static_cast<char>(random_())); break;
      case 2: bytes.insert(at, bytes.substr(random_() % (bytes.size() + 1), random_() % 60)); break;
      case 3: bytes.insert(at, 1, "\"'[]{}=,.#*/\n`|"[random_() % 15]); break;
      case 4: bytes.resize(at); break;
      default: bytes.replace(digit, 1, extremes[random_() % extremes.size()]);
    }
  }

  std::mt19937_64 random_{11};
};

TEST_F(Fuzzing, KernelHeadersAndScenes) {
  fuzz(load_kernel("modulo").text, 2000, [](const std::string& text) {
    bool in_comment = false;
    for (const std::string_view line : split(text, '\n')) tokenise_line(line, in_comment);
    default_scene(parse_kernel("k.cu", "/nowhere/k.cu", text));
  });
  fuzz(to_toml(default_scene(load_kernel("offset-as-thread")), {}), 2000, [&](const std::string& text) {
    const Scene scene = read_scene(write("s.toml", text));
    validate(scene, load_kernel(scene.kernel));
  });
}

TEST_F(Fuzzing, Lessons) {
  for (const char* name : {"exercise.cu", "solution.cu"})
    write(std::string("l/") + name, read_text(resource_folder() / "lessons/03-every-thread" / name));
  fuzz(read_text(resource_folder() / "lessons/03-every-thread/lesson.md"), 500, [&](const std::string& text) {
    read_lesson(write("l/lesson.md", text).parent_path(), {{{"subsequence"}, "A stretch."}}).own_code();
  });
}

TEST_F(Fuzzing, ArraysAndWorkerResults) {
  fuzz(npy_header({}, 2, 3, 4) + std::string(96, 'x'), 2000, [&](const std::string& bytes) {
    const Kernel array = load_kernel(write("a.npy", bytes));
    Scene scene = default_scene(array);
    scene.run.promise = "bits";
    start_sampler(*open_source(array, scene.run, Backend::cpu), scene.run)->advance();
  });
  fuzz("thread,draw,value\n0,0,0.5\n0,1,0.25\n1,0,1e-3\n1,1,\"0.75\"\n", 2000, [&](const std::string& text) {
    const Kernel table = load_kernel(write("a.csv", text));
    const RunSettings run = default_scene(table).run;
    start_sampler(*open_source(table, run, Backend::cpu), run)->advance();
  });
  fuzz("weights(1, 2.5, 1e3, from=-2)", 2000, [](const std::string& text) { parse_distribution(text, 10); });
  const std::vector<std::uint8_t> results = encode(
      Results{.busy = "busy",
              .figures = {std::make_shared<Figure>(Figure{.title = "A", .series = {{.x = {1}, .y = {2}}}})}});
  fuzz({results.begin(), results.end()}, 2000, [](const std::string& bytes) {
    decode_results(std::vector<std::uint8_t>(bytes.begin(), bytes.end()));
  });
}

using Survival = WindowDriver;
ON_BOTH_BACKENDS(Survival);

TEST_P(Survival, AMonkeyCannotBreakTheWindow) {
  const Words keys{"space",     "s",     "r",      "t",          "a",          "b",      "c",
                   "Next",      "Prior", "Home",   "Escape",     "Escape",     "Return", "Tab",
                   "BackSpace", "F5",    "ctrl+z", "ctrl+equal", "ctrl+minus", "ctrl+0"};
  std::mt19937_64 random(parse_count(environment_or("RNGSCOPE_TEST_SEED", "1")).value_or(1));
  const auto any = [&](const auto& list) { return list[random() % list.size()]; };
  start({}, {{"RNGSCOPE_MAX_MEMORY", "2^28"}});
  for (std::uint64_t action = 0; action < 250 * effort(); ++action) {
    const nlohmann::json items = outline();
    std::vector<nlohmann::json> boxes;
    for (const auto& [name, item] : items.items()) {
      if (item["box"][2] > 0 && !name.starts_with("line ")) boxes.push_back(item["box"]);
    }
    const nlohmann::json box = boxes.empty() ? nlohmann::json{0, 0, 600, 400} : any(boxes);
    const auto within = [&](int axis) {
      return fmt::format("{:.0f}",
                         std::max(0.0, std::lerp(box[axis].get<double>(), box[axis + 2].get<double>(),
                                                 static_cast<double>(random() % 100) / 100)));
    };
    const Words move{"mousemove", within(0), within(1), "sleep", "0.03"};
    const auto kind = random() % 100;
    // A file dialog could lead out of the test's folder.
    if (items.contains("file name")) {
      press("Escape");
    } else if (kind < 55) {
      xdotool(move + Words{"click", "--delay", "30", "1"});
    } else if (kind < 68) {
      xdotool(move + Words{"click", "--delay", "30", "1", "type", "--delay", "5", "--",
                           any(extremes) + (items.contains("Open…") ? "" : "\r")});
    } else if (kind < 76) {
      xdotool(move + Words{"click", "--repeat", "5", "--delay", "5", random() % 2 == 0 ? "4" : "5"});
    } else if (kind < 97) {
      xdotool({"key", "--delay", "30", any(keys)});
    } else {
      execute({"xdotool", "search", "--name", "^rngscope$", "windowsize",
               std::to_string(640 + random() % 900), std::to_string(400 + random() % 500)});
    }
    ASSERT_TRUE(viewer_is_alive()) << "after action " << action;
  }
  press("Escape");
  EXPECT_TRUE(viewer_is_alive());
}

TEST_P(Survival, AKillLosesNoProgress) {
  std::size_t seen = 0;
  for (int round = 0; round < 4; ++round) {
    start({});
    xdotool({"key", "--delay", "20", "--repeat", std::to_string(2 + round), "Next"});
    const std::string shown = wait_for("step");
    kill_viewer();
    ProgressFile progress;
    EXPECT_EQ(progress.take_complaint(), "");
    EXPECT_TRUE(progress.get().seen.contains(shown));
    EXPECT_GE(progress.get().seen.size(), seen);
    seen = progress.get().seen.size();
  }
}

TEST_P(Survival, TwoViewersKeepTheirOwnDrafts) {
  const Kernel kernel = load_kernel("correct");
  {
    Document first(kernel, kernel.name, Document::Start::with_draft);
    Document second(kernel, kernel.name, Document::Start::with_draft);
    first.edit(kernel.text + "// first");
    second.edit(kernel.text + "// second");
  }
  const Document held(kernel, kernel.name, Document::Start::with_draft);
  EXPECT_TRUE(held.text().ends_with("// first"));
  start({"correct"});
  wait_for("editor", "// second");
}

TEST_P(Survival, AStateFolderThatCannotBeWrittenIsReported) {
  write("not a folder", "");
  start({"--lesson", "3"}, {{"XDG_STATE_HOME", path("not a folder")}});
  wait_for("notice", "Not a directory");
  press("Next");
  wait_for("step", "what-will");
}

}  // namespace
}  // namespace rngscope::tests
