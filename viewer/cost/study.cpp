#include "cost/study.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/folders.hpp"
#include "base/text.hpp"

namespace rngscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Spread, median, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CostRow, study, device, label, value, setup_seconds, state_bytes,
                                   registers, draws, verdict, progress)

const std::vector<StudyInfo>& study_catalogue() {
  static const std::vector<StudyInfo> catalogue{
      {"sweep", "When set-up stops dominating",
       "Set-up's share of set-up plus one launch, as each thread draws more.", CostUnit::share},
      {"map", "Filling a 1024 × 1024 map", "Set-up plus one launch that makes 1,048,576 numbers.",
       CostUnit::seconds},
      {"state", "Where the state lives",
       "The rate of one launch of 64 draws, with any set-up beforehand left out.",
       CostUnit::samples_per_second},
      {"generators", "Generators and hashes", "The rate of one launch, with set-up left out.",
       CostUnit::samples_per_second},
      {"verdicts", "Speed against verdict",
       "Each kernel's rate for set-up plus one launch of 64 draws, and what the check finds.",
       CostUnit::samples_per_second},
      {"fast-init", "A faster curand_init", "The time to fill an array with the very same states.",
       CostUnit::seconds},
  };
  return catalogue;
}

const StudyInfo& study_info(std::string_view name) {
  std::vector<std::string> names;
  std::ranges::transform(study_catalogue(), std::back_inserter(names), &StudyInfo::name);
  return study_catalogue()[find_name("study", name, names)];
}

std::string to_json_line(const CostRow& row) {
  return nlohmann::json(row).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

std::vector<CostRow> rows_from_json_lines(std::string_view lines) {
  std::vector<CostRow> rows;
  for (const std::string_view line : split(lines.substr(0, lines.rfind('\n') + 1), '\n')) {
    if (!line.empty()) rows.push_back(nlohmann::json::parse(line).get<CostRow>());
  }
  return rows;
}

std::vector<CostRow> recorded_rows(std::string_view study) {
  std::vector<CostRow> rows =
      rows_from_json_lines(read_text(resource_folder() / "assets/recorded-h100.jsonl"));
  std::erase_if(rows, [&](const CostRow& row) { return row.study != study; });
  return rows;
}

std::string describe(double value, CostUnit unit) {
  if (unit == CostUnit::share) return fmt::format("{:.3g}%", 100 * value);
  return unit == CostUnit::seconds ? rounded_seconds(value) : rounded_count(value) + "/s";
}

Figure sweep_figure(const std::vector<CostRow>& rows) {
  Figure figure{.title = study_info("sweep").title,
                .healthy = study_info("sweep").method,
                .x = {"draws for each thread", -0.3, 16.3, true, 2},
                .y = {"time spent on set-up (%)", -2, 102},
                .table = {.columns = {"draws"}}};
  for (const CostRow& row : rows) {
    if (figure.series.empty() || figure.series.back().label != row.label) {
      figure.series.push_back({.kind = Series::Kind::line,
                               .label = row.label,
                               .shade = static_cast<unsigned>(figure.series.size())});
      figure.table.columns.push_back(row.label);
    }
    Series& line = figure.series.back();
    const double x = std::log2(row.draws);
    const double share = 100 * row.value.median;
    if (!line.y.empty() && line.y.back() >= 50 && share < 50) {
      const double even =
          std::exp2(std::lerp(line.x.back(), x, (line.y.back() - 50) / (line.y.back() - share)));
      figure.caption = fmt::format("{}: half at about {} draws", row.label, rounded_count(even));
    }
    if (line.x.size() == figure.table.rows.size()) {
      figure.table.rows.push_back({static_cast<double>(row.draws)});
      figure.table.row_x.push_back(x);
    }
    figure.table.rows[line.x.size()].resize(figure.table.columns.size(), NAN);
    figure.table.rows[line.x.size()].back() = std::round(share * 10) / 10;
    line.x.push_back(x);
    line.y.push_back(share);
  }
  if (!rows.empty()) figure.caption = rows.front().device + "\n" + figure.caption;
  return figure;
}

}  // namespace rngscope
