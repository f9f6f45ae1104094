#include "ops/framework/lines.h"

#include <cstring>

#include "ops/framework/conversions.h"
#include "ops/framework/tasks.h"

namespace emu {

struct LineProblem {
  struct Port {
    aclDataType dtype;
    int64_t item_size;  // Zero if it is skipped.
    bool is_output;
    bool is_walked;
    int64_t elements;
  };

  NestOf<LinePiece> across, along;
  std::vector<Port> ports;
  Reach reach;
  LineFunction function;
};

namespace {

// Calls `visit` with the first element, the step and the length of each run.
template <class Visit>
void for_line_runs(const Line& line, size_t tensor, int64_t position, int64_t count, Visit visit) {
  const int64_t item_size = line.problem.ports[tensor].item_size;
  line.problem.along.for_runs(position, position + count, [&](const LinePiece& run) {
    visit(line.tensors[tensor] + (line.start.first[tensor] + run.first[tensor]) * item_size,
          run.columns.steps[tensor], run.columns.size);
  });
}

class LineWork final : public Work {
 public:
  LineWork(const char* name, std::shared_ptr<const LineProblem> problem,
           std::vector<std::byte*> tensors)
      : Work(name, ACL_ERROR_RT_VECTOR_CORE_EXCEPTION),
        problem_(std::move(problem)),
        tensors_(std::move(tensors)),
        lines_(problem_->across.size()),
        length_(problem_->along.size()) {
    const int64_t length = std::max<int64_t>(length_, 1);
    part_length_ = problem_->reach == Reach::kOwn ? kMostChunkElements : length;
    parts_ = divide_up(length, part_length_);
    lines_per_chunk_ = std::max<int64_t>(kMostChunkElements / length, 1);
    divide(divide_up(lines_, lines_per_chunk_) * parts_, lines_ <= kSmallElements / length);
  }

  void rewind() override {
    Work::rewind();
    error_.reset();
  }

  void trace(check::Footprint& footprint) const override {
    const auto& ports = problem_->ports;
    bool are_wholes_defined = true, are_all_defined = true;
    for (size_t i = 0; i < ports.size(); ++i) {
      if (ports[i].is_walked || ports[i].is_output || ports[i].elements == 0) continue;
      are_wholes_defined &= read_run(footprint, tensors_[i], ports[i].item_size, ports[i].elements);
    }
    for (int64_t number = 0; number < lines_; ++number) {
      are_all_defined &= trace_line(footprint, line(number, 0, length_), are_wholes_defined);
    }
    // A mask that is drawn beside each result depends on none of them.
    const bool is_defined = problem_->reach == Reach::kOwn ? are_wholes_defined : are_all_defined;
    for (size_t i = 0; i < ports.size(); ++i) {
      if (ports[i].is_walked || !ports[i].is_output) continue;
      write_run(footprint, tensors_[i], ports[i].item_size, ports[i].elements, 1, is_defined);
    }
  }

 private:
  Line line(int64_t number, int64_t begin, int64_t end) const {
    Line line{*problem_, tensors_.data(), {}, number, begin, end};
    problem_->across.for_each(number, number + 1, [&](const LinePiece& at) { line.start = at; });
    return line;
  }

  void run(size_t chunk) noexcept override {
    const int64_t first = chunk / parts_ * lines_per_chunk_, begin = chunk % parts_ * part_length_;
    int64_t number = first;
    try {
      for (; number < std::min(first + lines_per_chunk_, lines_); ++number) {
        problem_->function(line(number, begin, std::min(begin + part_length_, length_)));
      }
    } catch (const Error& error) {
      note(number, error.text);
    } catch (const std::bad_alloc&) {
      note(number, "the host has too little memory to emulate it");
    }
  }

  // The first line is reported, whichever thread fails first.
  void note(int64_t number, const std::string& reason) {
    const std::lock_guard lock(mutex_);
    if (!error_ || number < error_->first) error_ = {number, reason};
  }

  std::optional<Error> failure() const override {
    return error_ ? std::optional(fault(error_->second)) : std::nullopt;
  }

  // Returns whether all that it read was initialised.
  bool trace_line(check::Footprint& footprint, const Line& line, bool is_start_defined) const {
    const bool is_defined = trace_reads(footprint, line, 0, length_) && is_start_defined;
    if (is_defined || problem_->reach == Reach::kAll) {
      trace_writes(footprint, line, 0, length_, is_defined);
      return is_defined;
    }
    bool is_known = is_start_defined;
    for (int64_t position = 0; position < length_; ++position) {
      if (problem_->reach == Reach::kOwn) is_known = is_start_defined;
      is_known &= trace_reads(footprint, line, position, 1);
      trace_writes(footprint, line, position, 1, is_known);
    }
    return false;
  }

  bool trace_reads(check::Footprint& footprint, const Line& line, int64_t position,
                   int64_t count) const {
    bool is_defined = true;
    for (size_t i = 0; i < problem_->ports.size(); ++i) {
      const auto& port = problem_->ports[i];
      if (!port.is_walked || port.is_output) continue;
      for_line_runs(line, i, position, count, [&](std::byte* first, int64_t step, int64_t size) {
        is_defined &= read_run(footprint, first, port.item_size, step ? size : 1, step);
      });
    }
    return is_defined;
  }

  void trace_writes(check::Footprint& footprint, const Line& line, int64_t position, int64_t count,
                    bool is_defined) const {
    for (size_t i = 0; i < problem_->ports.size(); ++i) {
      const auto& port = problem_->ports[i];
      if (!port.is_walked || !port.is_output || port.elements == 0) continue;
      if (count == 0) {  // An empty line has a result too.
        footprint.write(tensors_[i] + line.start.first[i] * port.item_size, port.item_size,
                        is_defined);
      }
      for_line_runs(line, i, position, count, [&](std::byte* first, int64_t step, int64_t size) {
        write_run(footprint, first, port.item_size, step ? size : 1, step, is_defined);
      });
    }
  }

  const std::shared_ptr<const LineProblem> problem_;
  const std::vector<std::byte*> tensors_;
  const int64_t lines_, length_;
  int64_t part_length_, parts_, lines_per_chunk_;
  std::mutex mutex_;
  std::optional<std::pair<int64_t, std::string>> error_;
};

class LinePlan final : public OperatorPlan {
 public:
  explicit LinePlan(std::shared_ptr<const LineProblem> problem) : problem_(std::move(problem)) {}

  std::unique_ptr<Work> bind(const char* name,
                             const std::vector<std::byte*>& first) const override {
    return std::make_unique<LineWork>(name, problem_, first);
  }

 private:
  const std::shared_ptr<const LineProblem> problem_;
};

}  // namespace

void Line::load(size_t tensor, int64_t position, int64_t count, aclDataType as, void* to) const {
  const Conversion convert = conversion(problem.ports[tensor].dtype, as);
  for_line_runs(*this, tensor, position, count, [&](std::byte* first, int64_t step, int64_t size) {
    convert(first, step, to, 1, size);
    to = static_cast<std::byte*>(to) + size * item_size(as);
  });
}

void Line::store(size_t tensor, int64_t position, int64_t count, aclDataType as,
                 const void* from) const {
  const Conversion convert = conversion(as, problem.ports[tensor].dtype);
  for_line_runs(*this, tensor, position, count, [&](std::byte* first, int64_t step, int64_t size) {
    convert(from, 1, first, step, size);
    from = static_cast<const std::byte*>(from) + size * item_size(as);
  });
}

void Line::store_result(size_t tensor, aclDataType as, const void* from) const {
  const auto& port = problem.ports[tensor];
  conversion(as, port.dtype)(from, 1, tensors[tensor] + start.first[tensor] * port.item_size, 1, 1);
}

LinePlanner::LinePlanner(const Chip& chip, const Dims& shape, std::vector<bool> is_along)
    : chip_(chip),
      shape_(shape),
      is_along_(std::move(is_along)),
      problem_(std::make_shared<LineProblem>()),
      plan_(std::make_unique<LinePlan>(problem_)) {
  is_along_.resize(shape.size(), true);
  plan_->attributes.assign(is_along_.begin(), is_along_.end());
  plan_->workspace_bytes = kLeastWorkspace;
}

size_t LinePlanner::reads(const Argument& input) {
  return add(&input, false, broadcast_strides(input.layout()));
}

size_t LinePlanner::writes(const Argument& output) {
  return add(&output, true, broadcast_strides(output.layout()));
}

size_t LinePlanner::writes_one_each(const Argument& output) {
  return add(&output, true, result_strides(output.layout()));
}

size_t LinePlanner::reads_whole(const Argument& input) { return add(&input, false, {}); }

size_t LinePlanner::writes_whole(const Argument& output) { return add(&output, true, {}); }

Dims LinePlanner::broadcast_strides(const Layout& layout) const {
  Dims strides;
  for (size_t axis = 0; axis < shape_.size(); ++axis) {
    strides.push_back(layout.stride_in(shape_, axis));
  }
  return strides;
}

Dims LinePlanner::result_strides(const Layout& layout) const {
  Dims strides(shape_.size());
  size_t own = 0;
  for (size_t axis = 0; axis < shape_.size(); ++axis) {
    if (is_along_[axis] || shape_[axis] == 1) continue;
    while (layout.shape[own] == 1) ++own;
    strides[axis] = layout.strides[own++];
  }
  return strides;
}

size_t LinePlanner::add(const Argument* tensor, bool is_output, std::optional<Dims> strides) {
  LineProblem::Port port{};
  if (tensor) {
    const Layout& layout = tensor->layout();
    check_rank(*tensor);
    port = {layout.dtype, int64_t(item_size(layout.dtype)), is_output, strides.has_value(),
            layout.elements()};
  }
  if (port.elements > 0) {
    if (!strides && !tensor->layout().is_dense()) {
      refuse_as_gap("the form in which ", tensor->name, " is not contiguous");
    }
    is_output ? plan_output(chip_, *plan_, *tensor) : plan_input(*plan_, *tensor, true);
    has_results_ |= is_output;
  }
  strides_.push_back(strides.value_or(Dims(shape_.size())));
  problem_->ports.push_back(port);
  return strides_.size() - 1;
}

void LinePlanner::keys(std::initializer_list<int64_t> integers,
                       std::initializer_list<double> floats) {
  plan_->attributes.insert(plan_->attributes.end(), integers);
  for (const double value : floats) {
    std::memcpy(&plan_->attributes.emplace_back(), &value, sizeof value);
  }
}

Plan LinePlanner::finish(Reach reach, LineFunction function) {
  int64_t positions[2] = {1, 1};  // Across the lines, and along them.
  for (size_t axis = shape_.size(); has_results_ && axis-- > 0;) {
    NestOf<LinePiece>::Loop loop{shape_[axis]};
    for (size_t i = 0; i < strides_.size(); ++i) loop.steps[i] = strides_[i][axis];
    int64_t& counted = positions[is_along_[axis]];
    loop.steps.back() = std::exchange(counted, saturating_multiply(counted, shape_[axis]));
    (is_along_[axis] ? problem_->along : problem_->across).add(loop);
  }
  problem_->across.merge();
  problem_->along.merge();
  problem_->reach = reach;
  problem_->function = std::move(function);
  if (!has_results_) plan_->workspace_bytes = 0;
  return std::move(plan_);
}

std::vector<bool> only_axis(const Argument& self, int64_t dim) {
  check_rank(self);
  std::vector<bool> is_along(at_least_1d(self.layout().shape).size());
  is_along[check_dim(dim, self)] = true;
  return is_along;
}

}  // namespace emu
