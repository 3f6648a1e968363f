#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "base/folders.hpp"
#include "base/text.hpp"
#include "engine/kernel.hpp"
#include "support/window_driver.hpp"

namespace rngscope::tests {
namespace {

class Editor : public WindowDriver {
 protected:
  void add_line_after(const std::string& kernel, const std::string& existing, const std::string& added) {
    const std::string source = load_kernel(kernel).text;
    click(fmt::format("line {}", 1 + std::ranges::count(source.substr(0, source.rfind(existing)), '\n')),
          0.98);
    press("End");
    press("Return");
    type(added);
    wait_for("editor", added);
  }

  void wait_for_calm_scatter() {
    wait_until("a calm scatter", [&] {
      const std::string caption = text("picture 2 caption");
      const std::size_t at = caption.find("furthest ");
      return at != std::string::npos && caption.substr(at + 10, 1) == "." && caption[at + 9] < '7';
    });
  }

  std::vector<int> workers() {
    std::vector<int> found;
    std::error_code gone;
    for (const Path& task :
         std::filesystem::directory_iterator(fmt::format("/proc/{}/task", viewer_id()), gone)) {
      std::ifstream children(task / "children");
      for (int child = 0; children >> child;) found.push_back(child);
    }
    return found;
  }
};
ON_BOTH_BACKENDS(Editor);

TEST_P(Editor, AddingTheMissingLineHealsThePictures) {
  const std::string original = load_kernel("state-not-saved").text;
  start({"state-not-saved"});
  wait_for("picture 1 caption", "p < 1e-300");
  add_line_after("state-not-saved", "curand_uniform", "states[id] = state;");
  wait_for_calm_scatter();
  choose("source view", "Diff: original");
  EXPECT_EQ(wait_for("diff"), "+    states[id] = state;\n");
  click("Revert");
  wait_for("picture 1 caption", "p < 1e-300");
  press("ctrl+z");
  wait_for_calm_scatter();

  press("ctrl+s");
  name_file("fixed");
  wait_for("kernel", "fixed.cu");
  EXPECT_THAT(read("fixed.cu"), HasSubstr("states[id] = state;"));
  EXPECT_EQ(read_text(resource_folder() / "kernels/state-not-saved.cu"), original);
}

TEST_P(Editor, UnsavedEditsSurviveAKillAndNoWorkerDoes) {
  start({"correct"});
  add_line_after("correct", "curand_uniform", "oops;");
  EXPECT_THAT(wait_for("diagnostic", "oops"), HasSubstr("Line 33"));
  wait_for("line 33", "error");
  const std::vector<int> children = workers();
  ASSERT_FALSE(children.empty());
  start({});
  wait_for("editor", "oops;");
  wait_until("the old worker to end", [&] {
    std::string state;
    std::getline(std::ifstream(fmt::format("/proc/{}/stat", children.front())), state);
    return state.empty() || state.find(") Z") != std::string::npos;
  });
}

TEST_P(Editor, CarriesOnAfterEachKindOfFailure) {
  const char* const loop =
      on_gpu() ? "for (long long start = clock64(); id + draw == 0 && clock64() - start < 15000000000;) {}"
               : "while (id == 3) {}";
  write("mine.cu", kernel_with("out(id, draw) = id;"));
  start({"mine.cu", "--reference", "none"});
  wait_for("picture 1 caption", "samples");
  for (const auto& [statement, message] :
       {std::pair{"*(volatile int*)launch.seed = 1;", "wild pointer"},
        {"out(id + 1, draw) = 0;", "outside threads"},
        {"out(id, 0) = launch.range / (id - 5);", "divided by zero"},
        {loop, "still running"},
        {R"(printf("a flood from thread %u\n", id);)", "flood of printf"}}) {
    write("mine.cu", kernel_with(statement));
    wait_for("diagnostic", message);
    write("mine.cu", kernel_with("out(id, draw) = id;"));
    wait_until_gone("diagnostic");
    wait_until("samples again", [&] { return parse_count(text("samples")).value_or(0) > 0; });
    EXPECT_EQ(workers().size(), 1);
  }
}

TEST_P(Editor, ASaveFromElsewhereKeepsUnsavedEdits) {
  write("mine.cu", kernel_with("out(id, draw) = 1;"));
  start({"mine.cu"});
  add_line_after(path("mine.cu"), "out(id", "// my thought");
  write("mine.cu", kernel_with("out(id, draw) = 22;"));
  wait_for("notice", "changed on disk");
  EXPECT_THAT(text("editor"), HasSubstr("my thought"));
  click("Revert");
  wait_for("editor", "= 22;");
}

TEST_P(Editor, OldEditsNeverReplaceANewerFileUnasked) {
  write("mine.cu", kernel_with("out(id, draw) = 1;"));
  start({"mine.cu"});
  add_line_after(path("mine.cu"), "out(id", "// my thought");
  kill_viewer();
  write("mine.cu", kernel_with("out(id, draw) = 22;"));
  start({"mine.cu"});
  wait_for("notice", "changed on disk");
  press("ctrl+s");
  name_file("both");
  wait_for("kernel", "both.cu");
  EXPECT_THAT(read("mine.cu"), HasSubstr("= 22;"));
  EXPECT_THAT(read("both.cu"), HasSubstr("my thought"));
}

TEST_P(Editor, AQuickShortcutIsNotLost) {
  write("mine.cu", kernel_with("out(id, draw) = 1;"));
  start({"mine.cu"});
  for (const std::string thought : {"// one", "// two", "// three"}) {
    add_line_after(path("mine.cu"), "out(id", thought);
    xdotool({"keydown", "ctrl"});
    hover("editor");
    xdotool({"keydown", "--delay", "0", "s", "keyup", "--delay", "0", "ctrl", "s"});
    wait_until("the save", [&] { return read("mine.cu").find(thought) != std::string::npos; });
  }
}

TEST_P(Editor, EscapeClosesAMenu) {
  start({"correct"});
  click("File");
  wait_for("New kernel");
  press("Escape");
  wait_until_gone("New kernel");
}

TEST_P(Editor, StartsANewKernelAndExportsIt) {
  start({"correct"});
  click("File");
  click("New kernel");
  click("Normal");
  name_file("bell");
  wait_for("reference row", "correct-normal");
  click("File");
  click("Export a complete program…");
  name_file("program");
  wait_for("notice", "program.cu");
  EXPECT_THAT(read("program.cu"), HasSubstr("cudaMalloc"));
}

TEST_P(Editor, ShowsAScenesCodeBeforeRunningIt) {
  write("k.cu", kernel_with("out(id, draw) = helper;", "Bits", "#include \"h.h\""));
  write("h.h", "#define helper 77");
  write("s.toml", "kernel = 'k.cu'");
  start({"s.toml"});
  wait_for("consent k.cu", "= helper");
  wait_for("consent h.h", "77");
  EXPECT_TRUE(workers().empty());
  click("Compile and run");
  wait_for("kernel", "k.cu");
}

}  // namespace
}  // namespace rngscope::tests
