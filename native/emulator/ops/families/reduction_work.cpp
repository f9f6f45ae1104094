#include "ops/families/reduction_work.h"

#include "ops/families/reduction_kernels.h"
#include "ops/framework/conversions.h"
#include "ops/framework/promotion.h"
#include "ops/framework/tasks.h"

namespace emu {

// The results are cut into strips, and if those are few, the reduced positions into parts.
struct ReductionProblem {
  static constexpr int64_t kStripBytes = 32768;
  static constexpr int64_t kLanes = 1024;

  // A strip's totals, from the reduced positions of one part.
  void reduce(const std::byte* self, int64_t strip, int64_t part, std::byte* totals) const {
    const int64_t first = strip * width, end = std::min(first + width, results);
    const int64_t from = part * part_length, to = std::min(from + part_length, length);
    kernels.start(totals, end - first);
    if (folds) {
      kept.for_each(first, end, [&](const Tile& result) {
        reduced.for_runs(from, to, [&](const Tile& run) {
          take(self, result.self + run.self, run.columns, totals);
        });
        totals += total_size;
      });
      return;
    }
    kept.for_runs(first, end, [&](const Tile& run) {
      reduced.for_each(
          from, to, [&](const Tile& at) { take(self, run.self + at.self, run.columns, totals); });
      totals += run.columns.size * total_size;
    });
  }

  void take(const std::byte* self, int64_t element, const Loop& run, std::byte* totals) const {
    const auto kernel = folds ? kernels.fold : kernels.combine;
    if (is_direct && run.self == 1) return kernel(self + element * self_size, run.size, totals);
    Element rounded[kLanes / 4], values[kLanes];
    const int64_t lanes = round ? kLanes / 4 : kLanes;
    for (int64_t done = 0; done < run.size; done += lanes) {
      const int64_t count = std::min(lanes, run.size - done);
      const std::byte* from = self + (element + done * run.self) * self_size;
      if (round) round(from, run.self, rounded, 1, count);
      round ? load(rounded, 1, values, 1, count) : load(from, run.self, values, 1, count);
      kernel(values, count, totals + (folds ? 0 : done * total_size));
    }
  }

  void finish(int64_t strip, std::byte* totals, std::byte* out) const {
    const int64_t first = strip * width, end = std::min(first + width, results);
    if (is_mean) kernels.divide(totals, end - first, length);
    kept.for_runs(first, end, [&](const Tile& run) {
      store(totals, 1, out + run.out * out_size, run.columns.out, run.columns.size);
      totals += run.columns.size * total_size;
    });
  }

  // A result is defined if all the elements behind it are.
  void trace(check::Footprint& footprint, const std::byte* self, const std::byte* out) const {
    kept.for_each(0, results, [&](const Tile& result) {
      bool is_defined = true;
      reduced.for_runs(0, length, [&](const Tile& run) {
        is_defined &= read_run(footprint, self + (result.self + run.self) * self_size, self_size,
                               run.columns.size, run.columns.self);
      });
      footprint.write(out + result.out * out_size, out_size, is_defined);
    });
  }

  Nest kept, reduced;
  ReductionKernels kernels;
  Conversion round;  // To the operator's dtype, where that can change a value.
  Conversion load, store;
  bool is_direct, is_mean;
  bool folds;  // Whether the inner loop runs along a reduced axis.
  int64_t self_size, total_size, out_size;
  int64_t results, length, width, strips, part_length, parts;
};

std::shared_ptr<const ReductionProblem> new_reduction(Reduction which, const Nest& kept,
                                                      const Nest& reduced, aclDataType self,
                                                      aclDataType dtype, aclDataType out) {
  constexpr int64_t kTaskElements = 4 * kMostChunkElements, kEnoughTasks = 64;
  ReductionProblem p;
  p.kept = kept;
  p.reduced = reduced;
  p.kernels = reduction_kernels(which, self, dtype);
  const bool is_exact = self == dtype || dtype == p.kernels.input || dtype == ACL_INT64;
  p.round = is_exact ? nullptr : conversion(self, dtype);
  p.load = conversion(is_exact ? self : dtype, p.kernels.input);
  p.store = conversion(p.kernels.total, out);
  p.is_direct = is_exact && self == p.kernels.input;
  p.is_mean = which == Reduction::kMean;
  p.self_size = item_size(self);
  p.total_size = item_size(p.kernels.total);
  p.out_size = item_size(out);
  p.results = kept.size();
  p.length = reduced.size();

  const Loop &along = reduced.columns(), &across = kept.columns();
  p.folds =
      across.size < 16 ? along.size > across.size : along.size >= 16 && along.self < across.self;
  const int64_t wanted = std::max<int64_t>(kTaskElements / p.length, p.folds ? 1 : across.size);
  p.width = std::min({wanted, p.results, ReductionProblem::kStripBytes / p.total_size});
  p.strips = divide_up(p.results, p.width);
  p.part_length = std::max(divide_up(p.length, std::max<int64_t>(kEnoughTasks / p.strips, 1)),
                           kTaskElements / p.width);
  p.parts = divide_up(p.length, p.part_length);
  return std::make_shared<ReductionProblem>(p);
}

uint64_t scratch_bytes(const ReductionProblem& p) {
  return p.parts == 1 ? 0 : p.strips * p.parts * p.width * p.total_size;
}

std::unique_ptr<Work> new_reduction_work(const char* name,
                                         std::shared_ptr<const ReductionProblem> p,
                                         const std::byte* self, std::byte* out,
                                         std::byte* scratch) {
  const int64_t elements = saturating_multiply(p->results, p->length),
                bytes = p->width * p->total_size;
  const auto reduce = [=](int64_t task) {
    alignas(64) std::byte totals[ReductionProblem::kStripBytes];
    p->reduce(self, task / p->parts, task % p->parts, totals);
    if (p->parts == 1) return p->finish(task, totals, out);
    std::copy_n(totals, bytes, scratch + task * bytes);
  };
  const auto merge = [=](int64_t strip) {
    std::byte* const totals = scratch + strip * p->parts * bytes;
    const int64_t count = std::min(p->width, p->results - strip * p->width);
    for (int64_t part = 1; part < p->parts; ++part)
      p->kernels.merge(totals + part * bytes, count, totals);
    p->finish(strip, totals, out);
  };
  Works steps;
  steps.push_back(new_tasks(name, p->strips * p->parts, elements, reduce,
                            [=](check::Footprint& footprint) { p->trace(footprint, self, out); }));
  if (p->parts > 1) steps.push_back(new_tasks(name, p->strips, elements, merge));
  return one_after_another(name, std::move(steps));
}

}  // namespace emu
