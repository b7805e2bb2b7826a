#include "sim/row_writer.hpp"

#include <cstddef>

namespace cosmos::sim {

using jit::Int;
using jit::Mask;
using jit::member;
using jit::Real;

RowWriter::RowWriter(jit::Code& code, jit::Pointer job, const Query& query)
    : code_(code),
      job_(job),
      query_(query),
      rows_(jit::spill<std::int32_t>(code, {code.lane_numbers()})),
      next_row_(code.scalar(code.integer(code.lanes()), "next_row")),
      windows_(code.variable(code.integer(0), "windows")),
      overlap_(code.variable(code.integer(-1), "overlap")) {}

template <class T>
jit::Var<T> RowWriter::cell(std::size_t table_offset, Int column, Int row) const {
  const Int stride = *member<std::int32_t>(job_, offsetof(Job, stride));
  return jit::element<T>(*member<void*>(job_, table_offset), column * stride + row);
}

void RowWriter::finish(Mask lanes, const jit::Rows<double>& samples,
                       std::deque<jit::MonitorStep>& monitors) {
  const jit::Rows<std::int32_t> locations(code_, monitors.size());
  const jit::Rows<std::int32_t> endings(code_, monitors.size());
  for (std::size_t i = 0; i < monitors.size(); ++i) {
    locations[i].set(*monitors[i].state().location);
    endings[i].set(monitors[i].ending());
  }
  const auto windows = jit::spill<std::int32_t>(code_, {*windows_});
  windows_.set(lanes, 0);

  if (may_overlap_) {
    const auto overlaps = jit::spill<std::int32_t>(code_, {*overlap_});
    code_.for_each_lane(lanes & (*overlap_ >= 0), [&](Int lane) {
      const auto lowest = member<std::uint64_t>(job_, offsetof(Job, overlap));
      lowest.set(min(*lowest, convert<jit::Word>(*rows_.at(0, lane)) << 32 |
                                  convert<jit::Word>(*overlaps.at(0, lane))));
    });
    overlap_.set(lanes, -1);
  }

  code_.for_each_lane(lanes, [&](Int lane) {
    const Int row = *rows_.at(0, lane);
    code_.repeat(query_.samples.size(), [&](Int i) {
      cell<double>(offsetof(Job, values), i, row).set(*samples.at(i, lane));
    });
    code_.repeat(monitors.size(), [&](Int i) {
      cell<std::int32_t>(offsetof(Job, locations), i, row).set(*locations.at(i, lane));
      cell<std::int32_t>(offsetof(Job, endings), i, row).set(*endings.at(i, lane));
    });
    if (!query_.tallies.empty()) {
      cell<std::int32_t>(offsetof(Job, windows), code_.integer(0), row).set(*windows.at(0, lane));
    }
    rows_.at(0, lane).set(*next_row_);
    next_row_.set(*next_row_ + 1);
  });
}

void RowWriter::close_window(Mask lanes, Int action, const jit::Rows<double>& tallies) {
  const std::size_t count = query_.tallies.size();
  std::vector<double> scales;
  scales.reserve(count);
  for (const Tally& tally : query_.tallies) scales.push_back(tally.scale);
  const jit::Pointer scale = code_.table(scales);

  const Mask recording =
      lanes & (action == static_cast<int>(TallyAction::record)) & (*windows_ < query_.windows);
  const auto columns = jit::spill<std::int32_t>(code_, {*windows_ * count + query_.samples.size()});
  windows_.set(recording, *windows_ + 1);
  code_.for_each_lane(recording, [&](Int lane) {
    const auto next = code_.scalar(
        cell<double>(offsetof(Job, values), *columns.at(0, lane), *rows_.at(0, lane)).address());
    const Int stride = *member<std::int32_t>(job_, offsetof(Job, stride));
    code_.repeat(count, [&](Int i) {
      jit::element<double>(*next, 0).set(*tallies.at(i, lane) * *jit::element<double>(scale, i));
      next.set(jit::element<double>(*next, stride).address());
    });
  });
  code_.repeat(count, [&](Int i) { tallies[i].set(lanes, 0); });
}

void RowWriter::note_overlap(Mask lanes, std::size_t number) {
  may_overlap_ = true;
  overlap_.set(lanes & (*overlap_ < 0), number);
}

void RowWriter::lower_to_rows(Mask lanes, std::size_t offset) {
  const auto lowest = member<std::int32_t>(job_, offset);
  code_.for_each_lane(lanes, [&](Int lane) { lowest.set(min(*lowest, *rows_.at(0, lane))); });
}

}  // namespace cosmos::sim
