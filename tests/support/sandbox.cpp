#include "support/sandbox.hpp"

#include <fmt/ranges.h>

#include <reproc++/run.hpp>

#include <algorithm>

#include "base/folders.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "engine/gpu.hpp"

namespace rngscope::tests {

Path checkout() { return environment_or("RNGSCOPE_CHECKOUT", CHECKOUT); }
Path rngscope_program() { return own_executable().parent_path() / "rngscope"; }

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Sandbox::Sandbox() : folder_(std::filesystem::temp_directory_path()) {
  // The cache is shared, so that the headers are precompiled once.
  const std::string cache = own_executable().parent_path().parent_path() / "test-cache";
  setenv("XDG_CACHE_HOME", cache.c_str(), 1);
  setenv("XDG_STATE_HOME", path("state").c_str(), 1);
  setenv("XDG_DATA_HOME", path("data").c_str(), 1);
  prepare_gpu_environment();
}

Path Sandbox::write(const std::string& name, std::string_view bytes) const {
  std::filesystem::create_directories(path(name).parent_path());
  write_file(path(name), bytes, false);
  return path(name);
}

reproc::options Sandbox::options_with(Environment extra) const {
  extra.insert(environment_.begin(), environment_.end());
  reproc::options options;
  options.env = {reproc::env::empty, environment_with(extra)};
  options.working_directory = folder_.path().c_str();
  return options;
}

Outcome Sandbox::execute(const Words& command, const Environment& extra) const {
  reproc::options options = options_with(extra);
  options.redirect.in.type = reproc::redirect::discard;
  options.redirect.err.type = reproc::redirect::pipe;
  options.deadline = std::chrono::minutes(5);
  options.stop = {{reproc::stop::wait, reproc::deadline}, {reproc::stop::kill, reproc::infinite}};
  Outcome outcome;
  const auto [status, error] =
      reproc::run(command, options, reproc::sink::string(outcome.out), reproc::sink::string(outcome.err));
  EXPECT_FALSE(error) << command.front() << ": " << error.message();
  outcome.status = status;
  return outcome;
}

Outcome Sandbox::rngscope(const Words& arguments, const Environment& extra) const {
  return execute(Words{rngscope_program()} + arguments + common_flags_, extra);
}

std::string Sandbox::output(const Words& arguments) const {
  const Outcome outcome = rngscope(arguments);
  EXPECT_EQ(outcome.status, 0) << fmt::to_string(fmt::join(arguments, " ")) << ": " << outcome.err;
  return outcome.out;
}

std::vector<std::uint32_t> Sandbox::dump(const Words& arguments) const {
  const std::string bytes = output(Words{"dump"} + arguments);
  std::vector<std::uint32_t> words(bytes.size() / 4);
  std::ranges::copy(bytes.substr(0, words.size() * 4), reinterpret_cast<char*>(words.data()));
  return words;
}

std::vector<std::vector<double>> Sandbox::render_csv(const Words& arguments, const Environment& extra) const {
  const Outcome outcome = rngscope(Words{"render", "-o", "numbers.csv"} + arguments, extra);
  EXPECT_EQ(outcome.status, 0) << fmt::to_string(fmt::join(arguments, " ")) << ": " << outcome.err;
  const std::string text = read("numbers.csv");
  std::vector<std::vector<double>> rows;
  for (const std::string_view line : split(trim(text), '\n')) {
    rows.emplace_back();
    for (const std::string_view field : split(line, ',')) {
      rows.back().push_back(field.empty() ? NAN : std::strtod(std::string(field).c_str(), nullptr));
    }
  }
  rows.erase(rows.begin());
  return rows;
}

nlohmann::json Sandbox::report(const Words& arguments, const Environment& extra) const {
  const Outcome outcome = rngscope(Words{"check", "--json"} + arguments, extra);
  auto json = nlohmann::json::parse(outcome.out, nullptr, false);
  if (!json.is_object()) throw std::runtime_error(outcome.err);
  EXPECT_EQ(outcome.status, json.at("verdict") == "flawed" ? 1 : 0);
  return json;
}

std::string Sandbox::first_of(const nlohmann::json& report) {
  const nlohmann::json& findings = report.at("findings");
  return findings.empty()
             ? "none"
             : findings[0]["id"].get<std::string>() + "/" + findings[0]["axis"].get<std::string>();
}

std::string Sandbox::refusal(const Words& arguments, const Environment& extra) const {
  const Outcome outcome = rngscope(arguments, extra);
  EXPECT_EQ(outcome.status, 2) << fmt::to_string(fmt::join(arguments, " "));
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  return outcome.err;
}

void OnBackend::SetUp() {
  if (on_gpu() && !find_gpu().gpu) GTEST_SKIP() << "needs a GPU: " << find_gpu().obstacle;
  common_flags_ = {"--backend", on_gpu() ? "cuda" : "cpu"};
}

void OnGpu::SetUp() {
  if (!find_gpu().gpu) GTEST_SKIP() << "needs a GPU: " << find_gpu().obstacle;
}

std::string backend_name(const ::testing::TestParamInfo<Backend>& info) {
  return info.param == Backend::cuda ? "cuda" : "cpu";
}

std::string kernel_with(std::string_view body, std::string_view output, std::string_view before) {
  return fmt::format(
      "#include <rngscope.cuh>\n"
      "{}\n"
      "__global__ void generate({} out, Launch launch) {{\n"
      "  unsigned id = blockIdx.x * blockDim.x + threadIdx.x;\n"
      "  for (unsigned draw = 0; draw < launch.draws; ++draw) {{\n"
      "    {}\n"
      "  }}\n"
      "}}\n",
      before, output, body);
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  std::size_t at = text.find(from);
  EXPECT_NE(at, std::string::npos) << "no '" << from << "' to replace";
  for (; at != std::string::npos; at = text.find(from, at + to.size())) text.replace(at, from.size(), to);
  return text;
}

}  // namespace rngscope::tests
