#include "verdict/diagnose/thread_audit.hpp"

#include <algorithm>
#include <string_view>

#include "rngscope/mix.hpp"

namespace rngscope {
namespace {

void record_stage(Sampler& sampler, std::size_t stage, std::size_t state_bytes,
                  std::vector<ThreadRecord>& threads) {
  sampler.finish();
  const std::vector<InitCalls> calls = sampler.take_init_calls();
  for (std::size_t thread = 0; thread < calls.size(); ++thread) threads[thread].calls[stage] = calls[thread];
  if (state_bytes == 0) return;
  const std::size_t batch = 1 + (std::size_t{4} << 20) / state_bytes;
  std::string states;
  for (std::size_t first = 0; first < threads.size(); first += batch) {
    states.resize(std::min(batch, threads.size() - first) * state_bytes);
    sampler.read_states(first * state_bytes, std::as_writable_bytes(std::span(states)));
    for (std::size_t at = 0; at * state_bytes < states.size(); ++at) {
      const std::string_view state = std::string_view(states).substr(at * state_bytes, state_bytes);
      threads[first + at].state_hash[stage] = std::hash<std::string_view>()(state);
      if (stage == 0)
        threads[first + at].starts_as_zeros = state.find_first_not_of('\0') == std::string_view::npos;
    }
  }
}

void record_outputs(const Samples& samples, std::vector<ThreadRecord>& threads) {
  std::vector<std::uint32_t> row(samples.threads);
  for (std::uint64_t draw = 0; draw < samples.draws; ++draw) {
    read_samples(samples, draw * samples.threads, row.size(), row.data());
    for (std::size_t thread = 0; thread < row.size(); ++thread)
      threads[thread].output_hash = mix(threads[thread].output_hash + row[thread]);
  }
}

// Each 32-bit word steps by its own amount, give or take a carry from the word below.
bool in_equal_steps(const Sampler& sampler, std::size_t state_bytes, std::size_t threads) {
  const std::size_t compared = std::min<std::size_t>(threads, 32);
  if (state_bytes == 0 || state_bytes % sizeof(std::uint32_t) != 0 || compared < 8) return false;
  const std::size_t width = state_bytes / sizeof(std::uint32_t);
  std::vector<std::uint32_t> words(compared * width);
  sampler.read_states(0, std::as_writable_bytes(std::span(words)));
  bool moves = false;
  for (std::size_t at = 2 * width; at < words.size(); ++at) {
    const std::uint32_t step = words[at] - words[at - width];
    if (step - (words[at - width] - words[at - 2 * width]) + 1 > 2) return false;
    moves |= step != 0;
  }
  return moves;
}

}  // namespace

std::size_t ThreadAudit::count(bool (*holds)(const ThreadRecord&)) const {
  return std::ranges::count_if(threads, holds);
}

bool same_arguments(const InitCalls& first, const InitCalls& second) {
  return first.count != 0 && second.count != 0 && first.seed == second.seed &&
         first.subsequence == second.subsequence && first.offset == second.offset;
}

ThreadAudit audit_threads(const Source& source, RunSettings settings, const std::stop_token& stop) {
  settings.log_init = true;
  const std::size_t state_bytes = source.signature().state_bytes;
  const auto sampler = start_sampler(source, settings, stop);
  ThreadAudit audit{std::vector<ThreadRecord>(settings.threads)};
  record_stage(*sampler, 0, state_bytes, audit.threads);
  audit.states_in_equal_steps = in_equal_steps(*sampler, state_bytes, settings.threads);
  for (std::uint64_t launch = 0; launch < std::min<std::uint64_t>(source.stored_launches().value_or(2), 2);
       ++launch) {
    sampler->advance();
    record_stage(*sampler, launch + 1, state_bytes, audit.threads);
    if (launch == 0) record_outputs(sampler->samples(), audit.threads);
  }
  return audit;
}

}  // namespace rngscope
