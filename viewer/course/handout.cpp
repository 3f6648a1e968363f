#include "course/handout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/folders.hpp"
#include "base/text.hpp"
#include "course/html.hpp"
#include "course/scene_run.hpp"
#include "engine/source.hpp"
#include "scene/export_program.hpp"
#include "scene/scene_file.hpp"

namespace rngscope {
namespace {

constexpr std::string_view signature = "<link rel=stylesheet href=style.css>";

std::string source_of(const std::string& address, bool marked) {
  const Kernel kernel = load_kernel(address);
  return html::code(std::string_view(kernel.text).substr(kernel.code_offset),
                    marked ? std::span(kernel.marks) : std::span<const std::string>());
}

std::string lettered(std::size_t index, const std::string& text) {
  return fmt::format("<p class=item><span>{}</span> {}</p>\n", choice_letter(index), text);
}

class Writer {
 public:
  Writer(const Course& course, Path folder, Backend backend, const FigureRenderer& render)
      : course_(course), folder_(std::move(folder)), backend_(backend), render_(render) {}

  std::string contents() const {
    std::string body =
        "<h1>Random numbers in CUDA kernels</h1>\n<p>The rngscope course, on paper. Every picture here was "
        "made by running the code beside it.</p>\n";
    std::string symptoms;
    for (const Lesson& lesson : course_.lessons) {
      const std::string link = fmt::format(R"(<a href="{}.html">{}</a>)", html::page_name(lesson.id),
                                           html::escaped(lesson.numbered_title()));
      body += fmt::format("<p>{}<br>{}</p>\n", link, html::line(lesson.blurb));
      for (const std::string& symptom : lesson.symptoms)
        symptoms += fmt::format("<tr><td>{}</td><td>{}</td></tr>\n", html::escaped(symptom), link);
    }
    body += "<h2>What is my symptom?</h2>\n<table>\n" + symptoms + "</table>\n<h2>Glossary</h2>\n<dl>\n";
    for (const Term& term : course_.glossary)
      body += fmt::format("<dt>{}</dt><dd>{}</dd>\n", html::escaped(term.names.front()),
                          html::escaped(term.definition));
    return html::page("Random numbers in CUDA kernels", body + "</dl>\n");
  }

  std::string lesson_page(std::size_t index) {
    const Lesson& lesson = course_.lessons[index];
    std::string body = fmt::format("<nav><a href=index.html>Contents</a></nav>\n<h1>{}</h1>\n<p>{}</p>\n",
                                   html::escaped(lesson.numbered_title()), html::line(lesson.blurb));
    shown_kernel_.clear();
    shown_scene_.reset();
    for (std::size_t step = 0; step < lesson.steps.size(); ++step) body += section(lesson, step);
    if (index + 1 < course_.lessons.size()) {
      const Lesson& next = course_.lessons[index + 1];
      body += fmt::format("<nav><a href=\"{}.html\">Next: {}</a></nav>\n", html::page_name(next.id),
                          html::escaped(next.numbered_title()));
    }
    return html::page(lesson.title, body);
  }

 private:
  std::string image(const std::shared_ptr<const Figure>& figure, const std::string& subject) const {
    const std::string png = render_(figure, subject);
    const std::string name = "figures/" + digest(png).substr(0, 16) + ".png";
    write_file(folder_ / name, png, false);
    return fmt::format(R"(<a href="{0}"><img src="{0}" alt="{1}" loading=lazy></a>)", name,
                       html::escaped(figure->title + ": " + figure->caption));
  }

  std::string figures(const Scene& scene, bool anonymous = false) {
    std::string& known = figures_[to_toml(scene, {}) + (anonymous ? "?" : "")];
    if (!known.empty()) return known;
    for (const auto& figure : final_figures(scene, backend_))
      known += image(figure, anonymous ? "" : describe_run(load_kernel(scene.kernel), scene));
    return known = "<div class=figures>" + known + "</div>\n";
  }

  std::string verdict(const Scene& scene) const {
    const Verdict found = scene_verdict(scene, backend_);
    return fmt::format("<p class=verdict>{}</p>\n",
                       found.flawed()
                           ? "<strong>Flawed.</strong> " + html::escaped(found.findings.front().summary)
                           : "No flaw found in " + counted(found.samples, "sample") + ".");
  }

  // What the window would show beside the step, unless the step before has just shown it.
  std::string results(const Step& step) {
    if (step.view == StepView::streams) return html::diagram(stream_diagram(step.scene, step.streams));
    if (step.view == StepView::program) {
      const Kernel kernel = load_kernel(step.scene.kernel);
      return html::code(
          export_program(kernel, step.scene, open_source(kernel, step.scene.run, backend_)->signature()));
    }
    if (step.view == StepView::cost) {
      if (step.study != "sweep") return html::cost_table(study_info(step.study));
      return "<div class=figures>" +
             image(std::make_shared<const Figure>(sweep_figure(recorded_rows(step.study))), "Recorded") +
             "</div>\n";
    }
    if (step.view == StepView::page || step.mystery || std::exchange(shown_scene_, step.scene) == step.scene)
      return {};
    const bool claims_a_finding = std::ranges::any_of(
        step.claims, [](const Claim& claim) { return claim.link.empty() && !claim.finding.empty(); });
    return figures(step.scene) + (claims_a_finding ? verdict(step.scene) : "");
  }

  std::string linked_scenes(const Step& step) {
    std::string all;
    for (const auto& [name, scene] : step.links) {
      const std::string source = scene.kernel == step.scene.kernel ? "" : source_of(scene.kernel, true);
      Line words = scene_link_spans(step);
      std::erase_if(words, [link = "scene:" + name](const Span& span) { return span.link != link; });
      all += html::folded("Variation: " + (words.empty() ? name : plain_text(words)),
                          fmt::format("<div id=\"{}\">{}{}</div>", html::escaped(step.id + "--" + name),
                                      source, figures(scene)));
    }
    return all;
  }

  html::LinkTarget targets(const Step& step) const {
    return [&](const std::string& link) -> std::string {
      if (link.starts_with("scene:")) return "#" + step.id + (link == "scene:" ? "" : "--" + link.substr(6));
      if (!link.starts_with("lesson:")) return link.starts_with("https://") ? link : "";
      try {
        const Position position = course_.find_step(link.substr(7));
        return html::page_name(course_.lessons[position.lesson].id) + ".html#" + course_.step(position).id;
      } catch (const Error&) {
        return {};
      }
    };
  }

  std::string mystery(const Mystery& game) {
    std::string all;
    for (std::size_t index = 0; index < game.choices.size(); ++index)
      all += lettered(index, html::line(game.choices[index]));
    // A fixed shuffle, since authors list their cases by answer.
    std::vector<MysteryCase> cases = game.cases;
    std::ranges::sort(cases, {}, [](const MysteryCase& one) { return digest(plain_text(one.why)); });
    for (const MysteryCase& one : cases) {
      all += fmt::format("<h3>Mystery {}</h3>\n", &one - cases.data() + 1) + figures(one.scene, true) +
             html::folded("Answer",
                          lettered(one.answer, html::line(one.why)) + source_of(one.scene.kernel, true));
    }
    return all;
  }

  std::string section(const Lesson& lesson, std::size_t index) {
    const Step& step = lesson.steps[index];
    const bool veiled = lesson.guarding_prediction(index).has_value();
    const std::string after = html::prose(step.after, targets(step));
    std::string body = fmt::format("<h2 id=\"{}\">{}</h2>\n{}", html::escaped(step.id),
                                   html::escaped(step.title), html::prose(step.before, targets(step)));
    const bool shows_code = step.view != StepView::page && step.view != StepView::program && !step.mystery;
    if (shows_code && std::exchange(shown_kernel_, step.scene.kernel) != step.scene.kernel)
      body += source_of(step.scene.kernel, !veiled);
    if (!veiled) body += results(step);
    if (const auto& question = step.question) {
      std::string answer = fmt::format("<p><strong>{}.</strong></p>\n", choice_letter(question->answer));
      body += "<p class=question>" + html::line(question->ask) + "</p>\n";
      for (std::size_t at = 0; at < question->choices.size(); ++at) {
        body += lettered(at, html::line(question->choices[at].text));
        answer += lettered(at, html::line(question->choices[at].why));
      }
      if (veiled) answer += results(step);
      return body + html::folded("Answer", answer + after + linked_scenes(step));
    }
    if (step.exercise) {
      for (const Line& hint : step.exercise->hints)
        body += html::folded(fmt::format("Hint {}", &hint - step.exercise->hints.data() + 1),
                             "<p>" + html::line(hint) + "</p>");
      return body + html::folded("Solution", source_of(lesson.solution_file(), true) + after) +
             linked_scenes(step);
    }
    return body + (step.mystery ? mystery(*step.mystery) : "") + after + linked_scenes(step);
  }

  const Course& course_;
  Path folder_;
  Backend backend_;
  const FigureRenderer& render_;
  std::map<std::string, std::string> figures_;
  std::string shown_kernel_;
  std::optional<Scene> shown_scene_;
};

}  // namespace

void write_handout(const Course& course, const Path& folder, Backend backend, const FigureRenderer& render,
                   const std::function<void(const Lesson&)>& on_lesson) {
  const Path index = folder / "index.html";
  const bool ours = std::filesystem::exists(index) &&
                    read_bytes(index, std::size_t{1} << 26).find(signature) != std::string::npos;
  if (!ours && (std::filesystem::exists(index) || std::filesystem::exists(folder / "style.css"))) {
    throw Error("{} holds pages that are not a handout's; choose another folder", folder.string());
  }
  std::error_code error;
  std::filesystem::create_directories(folder / "figures", error);
  if (error) throw Error("cannot write in {}: {}", folder.string(), error.message());
  Writer writer(course, folder, backend, render);
  write_file(index, writer.contents());
  write_file(folder / "style.css", read_text(resource_folder() / "assets/handout.css"));
  for (std::size_t at = 0; at < course.lessons.size(); ++at) {
    on_lesson(course.lessons[at]);
    write_file(folder / (html::page_name(course.lessons[at].id) + ".html"), writer.lesson_page(at));
  }
}

}  // namespace rngscope
