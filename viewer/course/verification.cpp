#include "course/verification.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/statistics.hpp"
#include "base/error.hpp"
#include "cost/study.hpp"
#include "course/grading.hpp"
#include "course/scene_run.hpp"
#include "scene/scene_file.hpp"
#include "verdict/check.hpp"

namespace rngscope {
namespace {

// How far the picture's furthest cell, bar or dot lies from chance, and how far chance itself reaches.
std::pair<double, double> loudness(const Figure& figure) {
  std::vector<double> sigmas;
  for (const float shade :
       figure.raster.scale == Raster::Scale::sigmas ? figure.raster.shades.to_host() : std::vector<float>())
    sigmas.push_back(shade);
  const std::size_t column = std::ranges::find(figure.table.columns, "sigmas") - figure.table.columns.begin();
  for (const std::vector<double>& row : figure.table.rows) {
    if (column < row.size()) sigmas.push_back(row[column]);
  }
  if (sigmas.empty()) throw Error("this picture has no distances from chance; claim what it says instead");
  double furthest = 0;
  for (const double distance : sigmas) furthest = std::fmax(furthest, std::abs(distance));
  return {furthest, furthest_by_chance(static_cast<double>(sigmas.size()))};
}

class Verifier {
 public:
  Verifier(const Course& course, const Lesson& lesson, Backend backend)
      : course_(course), lesson_(lesson), backend_(backend) {}

  std::vector<std::string> run() {
    for (const Step& step : lesson_.steps) {
      attempt(step.source_line, [&] { verify_scenes(step); });
      for (const Claim& claim : step.claims) attempt(claim.source_line, [&] { verify(claim, step); });
      if (step.exercise) verify(*step.exercise, step.source_line);
      for (const MysteryCase& one : step.mystery.value_or(Mystery{}).cases) {
        attempt(one.source_line, [&] { expect_finding(one.scene, step.mystery->findings[one.answer]); });
      }
    }
    return falsehoods_;
  }

 private:
  void attempt(int line, const std::function<void()>& prove) {
    try {
      prove();
    } catch (const std::exception& error) {
      falsehoods_.push_back(fmt::format("{}:{}: {}", lesson_.file().string(), line, error.what()));
    }
  }

  // Several claims may be about one scene, which is run only once.
  const std::vector<std::shared_ptr<const Figure>>& figures_of(const Scene& scene) {
    const std::string key = to_toml(scene, {});
    if (!figures_.contains(key)) figures_.emplace(key, final_figures(scene, backend_));
    return figures_.at(key);
  }

  const Verdict& verdict_of(const Scene& scene) {
    const std::string key = to_toml(scene, {});
    if (!verdicts_.contains(key)) verdicts_.emplace(key, scene_verdict(scene, backend_));
    return verdicts_.at(key);
  }

  void verify_scenes(const Step& step) {
    if (step.sets_scene) figures_of(step.scene);
    for (const auto& [name, scene] : step.links) figures_of(scene);
    for (const Prose* const prose : {&step.before, &step.after}) {
      for (const Passage& passage : *prose) {
        for (const Span& span : passage.spans) {
          if (span.link.starts_with("lesson:")) course_.find_step(span.link.substr(7));
        }
      }
    }
  }

  void expect_finding(const Scene& scene, const std::string& finding) {
    const Verdict& verdict = verdict_of(scene);
    if (verdict.first_id() == finding) return;
    throw Error("the first finding is {}, not {}. {}", verdict.first_id(), finding,
                verdict.flawed() ? verdict.findings.front().summary : "");
  }

  void verify(const Claim& claim, const Step& step) {
    const Scene& scene = claim.link.empty() ? step.scene : step.links.at(claim.link);
    if (!claim.finding.empty()) expect_finding(scene, claim.finding);
    if (!claim.note.empty()) {
      const auto mentions = [&](const std::string& note) {
        return note.find(claim.note) != std::string::npos;
      };
      if (std::ranges::none_of(verdict_of(scene).notes, mentions))
        throw Error("no note says '{}'", claim.note);
    }
    if (claim.picture != 0) verify_picture(claim, *figures_of(scene)[claim.picture - 1]);
    if (claim.row.empty()) return;
    const std::vector<CostRow> rows = recorded_rows(step.study);
    const auto value = [&](const std::string& label) {
      const auto found = std::ranges::find(rows, label, &CostRow::label);
      if (found == rows.end()) throw Error("the study has no row '{}'", label);
      return found->value.median;
    };
    const double ratio = value(claim.row) / (claim.versus.empty() ? 1 : value(claim.versus));
    if (ratio < claim.ratio.first || ratio > claim.ratio.second)
      throw Error("the recorded ratio is {:.4g}", ratio);
  }

  static void verify_picture(const Claim& claim, const Figure& figure) {
    if (figure.caption.find(claim.says) == std::string::npos)
      throw Error("picture {} says {:?}, not '{}'", claim.picture, figure.caption, claim.says);
    if (claim.looks.empty()) return;
    const auto [furthest, by_chance] = loudness(figure);
    if (claim.looks == "calm" ? furthest > by_chance : furthest < by_chance + 2) {
      throw Error("picture {} does not look {}: its furthest is {:.1f}σ, and chance reaches {:.1f}σ",
                  claim.picture, claim.looks, furthest, by_chance);
    }
  }

  void verify(const Exercise& exercise, int line) {
    attempt(line, [&] {
      if (grade_kernel(exercise, load_kernel(lesson_.exercise_file()), backend_).passed())
        throw Error("the exercise starts solved");
      const Grade grade = grade_kernel(exercise, load_kernel(lesson_.solution_file()), backend_);
      if (!grade.passed()) throw Error("the solution fails on {}: {}", grade.failed_on, grade.seen);
    });
    for (const WrongFix& fix : exercise.wrong_fixes) {
      attempt(fix.source_line, [&] {
        std::string text = read_text(lesson_.solution_file());
        const std::size_t at = text.rfind(fix.replace);
        if (at == std::string::npos) throw Error("the solution has no '{}' to replace", fix.replace);
        const Kernel wrong = parse_kernel("wrong-fix.cu", lesson_.solution_file(),
                                          text.replace(at, fix.replace.size(), fix.with));
        const Grade grade = grade_kernel(exercise, wrong, backend_);
        if (grade.failed_on != fix.finding)
          throw Error("this wrong fix {}, and not on {}",
                      grade.passed() ? "passes" : "fails on " + grade.failed_on, fix.finding);
        if (!exercise.messages.contains(fix.finding))
          throw Error("[exercise.messages] has nothing to say for {}", fix.finding);
      });
    }
  }

  const Course& course_;
  const Lesson& lesson_;
  Backend backend_;
  std::map<std::string, std::vector<std::shared_ptr<const Figure>>> figures_;
  std::map<std::string, Verdict> verdicts_;
  std::vector<std::string> falsehoods_;
};

}  // namespace

std::vector<std::string> verify_lesson(const Course& course, const Lesson& lesson, Backend backend) {
  return Verifier(course, lesson, backend).run();
}

}  // namespace rngscope
