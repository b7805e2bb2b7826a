#include "exact/space/explorer.hpp"

#include <fmt/core.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <deque>
#include <numeric>

#include "exact/space/endless_growth.hpp"
#include "exact/space/expander.hpp"
#include "exact/space/pages_ahead.hpp"
#include "exact/space/seeds.hpp"
#include "exact/space/weight_table.hpp"

namespace cosmos::exact {
namespace {

class Explorer {
 public:
  Explorer(const Model& model, const MemoryBudget& budget, const Settings& settings)
      : model_(model),
        budget_(budget),
        settings_(settings),
        moves_(moves_of(model)),
        layout_(model),
        weights_(chain_.weights, budget) {
    chain_.continuous_time = !model.discrete_time;
    chain_.instants_hidden = model.discrete_time;
    if (model.nondeterministic) chain_.first_row = {0};
  }

  Exploration run() && {
    refuse_plainly_infinite(model_);
    start_with(pack_initial_states(model_, layout_, budget_));
    chain_.initial.resize(table_->size());
    std::iota(chain_.initial.begin(), chain_.initial.end(), 0);
    try {
      search();
    } catch (const std::bad_alloc&) {
      throw budget_.exceeded(fmt::format("{} states so far", found_.load()));
    }
    if (chain_.instant.size() != 0) chain_.instant.resize(done_);
    PackedStates states{std::move(layout_), std::move(*table_).release()};
    table_.reset();
    budget_.trim(states.words);
    budget_.trim(chain_.first_row);
    budget_.trim(chain_.first_transition);
    budget_.trim(chain_.transitions);
    return {std::move(states), std::move(chain_), std::move(kernel_)};
  }

 private:
  struct Batch {
    Expander expander;
    std::size_t first = 0;
    std::size_t count = 0;
  };
  static constexpr std::size_t batches_between_reports = 512;

  void start_with(const std::vector<std::uint64_t>& states) {
    batches_.clear();
    kernel_ = std::make_unique<MoveKernel>(moves_, layout_);
    table_.emplace(layout_.words(), budget_);
    table_->insert_all(states);
    found_ = table_->size();
    const int threads = tbb::this_task_arena::max_concurrency();
    for (int i = 0; i < (threads > 1 ? std::min(2 * threads, 16) : 1); ++i) {
      batches_.push_back(
          {{*kernel_, model_.nondeterministic, budget_, Expander::Firings::dropped}});
    }
  }

  void search() {
    std::size_t unreported = 0;
    std::size_t next_look_ahead = 1 << 16;
    while (done_ < found_) {
      const std::size_t size = batch_size();
      if (batches_.size() > 1 && found_ - done_ >= 2 * size) {
        unreported += run_pipeline(size);
      } else {
        Batch& batch = batches_.front();
        batch.first = done_;
        batch.count = std::min(size, found_ - done_);
        expand(batch);
        commit(batch);
        ++unreported;
      }
      if (failed_ != no_state) recover();
      if (room_wanted_ != 0) table_->make_room(room_wanted_.exchange(0), share_in_use());
      if (done_ >= next_look_ahead) {
        next_look_ahead = 16 * done_;
        refuse_endless_growth(model_, moves_, chain_, budget_,
                              [&](StateId state) { return layout_.unpack(table_->state(state)); });
      }
      if (unreported < batches_between_reports) continue;
      unreported = 0;
      settings_.report(fmt::format("exploring, {} states", found_.load()),
                       static_cast<double>(done_) / static_cast<double>(found_));
    }
  }

  [[nodiscard]] double share_in_use() const {
    return budget_.share_for(static_cast<double>(found_), layout_.words(),
                             static_cast<double>(chain_.transitions.size()));
  }

  /// Enough to share out, and few enough for their successors to stay in the cache.
  [[nodiscard]] std::size_t batch_size() const {
    constexpr std::size_t words_in_batch = 4096;
    if (done_ == 0) return 1;
    const std::size_t words_of_row = chain_.transitions.size() / done_ * layout_.words();
    const std::size_t size = std::clamp<std::size_t>(words_in_batch / words_of_row, 1, 2 * done_);
    return size < kernel_->lanes() ? size : size / kernel_->lanes() * kernel_->lanes();
  }

  /// Stops when too few states are waiting. Returns the number of batches.
  std::size_t run_pipeline(std::size_t size) {
    std::size_t next = done_;
    std::size_t issued = 0;
    const auto issue = [&](tbb::flow_control& control) -> Batch* {
      const std::size_t waiting = found_ - next;
      if (waiting == 0 || issued == batches_between_reports || is_halted()) {
        control.stop();
        return nullptr;
      }
      Batch& batch = batches_[issued++ % batches_.size()];
      batch.first = next;
      batch.count = std::min(size, waiting);
      next += batch.count;
      return &batch;
    };
    using enum tbb::filter_mode;
    tbb::parallel_pipeline(
        batches_.size(),
        tbb::make_filter<void, Batch*>(serial_in_order, issue) &
            tbb::make_filter<Batch*, Batch*>(parallel,
                                             [&](Batch* batch) { return &expand(*batch); }) &
            tbb::make_filter<Batch*, void>(serial_in_order, [&](Batch* batch) { commit(*batch); }));
    return issued;
  }

  /// The batches under way are then dropped, and the search takes up again at `done_`.
  [[nodiscard]] bool is_halted() const { return failed_ != no_state || room_wanted_ != 0; }

  Batch& expand(Batch& batch) {
    Expansion& expansion = batch.expander.expand(table_->state(batch.first), batch.count);
    if (!expansion.failed) table_->find(expansion.targets);
    return batch;
  }

  void commit(Batch& batch) {
    Expansion& expansion = batch.expander.last();
    if (is_halted()) return;
    if (expansion.failed) {
      failed_ = static_cast<StateId>(batch.first + *expansion.failed);
      return;
    }
    Lookups& targets = expansion.targets;
    if (!table_->has_room(targets.missing_count)) {
      room_wanted_ = targets.missing_count;
      return;
    }
    table_->insert_missing(targets);
    found_ = table_->size();
    budget_.require(static_cast<double>(table_->size()), layout_.words(),
                    static_cast<double>(chain_.transitions.size() + targets.size));
    append_rows(expansion);
    for (const std::uint32_t position : expansion.instant_states) {
      if (chain_.instant.size() <= done_ + position) chain_.instant.resize(2 * table_->size());
      chain_.instant.insert(done_ + position);
    }
    done_ += batch.count;
    if (batches_.size() == 1) return;
    pages_[0].follow(chain_.transitions);
    pages_[1].follow(chain_.first_transition);
    pages_[2].follow(table_->storage());
  }

  template <typename Offset>
  void append_ends(std::vector<Offset>& offsets, const std::vector<std::uint32_t>& ends) {
    if (ends.empty()) return;
    const Offset start = offsets.back();
    if (std::numeric_limits<Offset>::max() - start < ends.back()) {
      throw Error("the model has more choices than the exact engine can number");
    }
    budget_.make_room(offsets, ends.size(), share_in_use());
    for (const std::uint32_t end : ends) offsets.push_back(start + end);
  }

  void append_rows(const Expansion& expansion) {
    append_ends(chain_.first_transition, expansion.row_ends);
    append_ends(chain_.first_row, expansion.state_ends);
    const std::size_t count = expansion.targets.size;
    budget_.make_room(chain_.transitions, count, share_in_use());
    chain_.transitions.resize(chain_.transitions.size() + count);
    const std::span<Transition> added = std::span(chain_.transitions).last(count);
    for (std::size_t i = 0; i < count; ++i) {
      added[i] = {expansion.targets.numbers[i], weights_.index_of(expansion.weights[i])};
    }
  }

  /// Throws the fault of the state that failed, or else packs all states again with more room.
  void recover() {
    const std::vector<std::int32_t> state =
        layout_.unpack(table_->state(failed_.exchange(no_state)));
    const PackedStates old{layout_, std::move(*table_).release()};
    table_.reset();
    bool widened = false;
    try {
      for (const auto& [variable, value] : values_written(model_, moves_, state)) {
        if (value >= layout_[variable].low && value <= layout_[variable].high) continue;
        layout_.widen(model_, variable, value);
        widened = true;
      }
      if (!widened) throw Error("a rate or an update has no value");
    } catch (const Error& fault) {
      throw in_state(fault, model_, state);
    }
    budget_.require(static_cast<double>(old.size()), layout_.words(),
                    static_cast<double>(chain_.transitions.size()));
    std::vector<std::uint64_t> repacked(old.size() * layout_.words());
    for (std::size_t i = 0; i < old.size(); ++i) {
      layout_.pack(old.valuation(i), &repacked[i * layout_.words()]);
    }
    start_with(repacked);
  }

  const Model& model_;
  const MemoryBudget& budget_;
  const Settings& settings_;
  std::vector<Move> moves_;
  Layout layout_;
  std::unique_ptr<MoveKernel> kernel_;
  std::deque<Batch> batches_;  ///< As many as may be under way.
  std::optional<StateTable> table_;
  Chain chain_;
  WeightTable weights_;
  std::size_t done_ = 0;  ///< The states whose rows are in the chain.
  std::atomic<std::size_t> found_ = 0;
  std::atomic<StateId> failed_ = no_state;
  std::atomic<std::size_t> room_wanted_ = 0;  ///< In the table, which grows while nothing reads it.
  std::array<PagesAhead, 3> pages_;
};

}  // namespace

Exploration explore(const Model& model, const MemoryBudget& budget, const Settings& settings) {
  return Explorer(model, budget, settings).run();
}

}  // namespace cosmos::exact
