#include "project/host/node.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

namespace emu::project {
namespace {

size_t whole_pages(size_t bytes) {
  static const size_t page = sysconf(_SC_PAGESIZE);
  return (bytes + page - 1) / page * page;
}

}  // namespace

GuardedMemory::GuardedMemory(size_t usable_bytes, size_t guard_bytes)
    : usable_bytes_(usable_bytes),
      mapped_bytes_(whole_pages(usable_bytes) + whole_pages(guard_bytes + 1)) {
  void* const mapping = mmap(nullptr, mapped_bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  mapping_ = static_cast<char*>(mapping);
  guard_ = mapping_ + whole_pages(usable_bytes);
  if (usable_bytes && mprotect(mapping_, guard_ - mapping_, PROT_READ | PROT_WRITE) != 0) {
    munmap(mapping_, mapped_bytes_);
    throw std::bad_alloc();
  }
}

GuardedMemory::~GuardedMemory() { munmap(mapping_, mapped_bytes_); }

bool GuardedMemory::guard_holds(const void* address) const {
  return std::less_equal<const void*>()(guard_, address) &&
         std::less<const void*>()(address, mapping_ + mapped_bytes_);
}

CallNode::CallNode(const HostOperator& op, const Call& call, aclError failure)
    : op_(op), failure_(failure) {
  const Definition& definition = op.definition;
  node_.type = definition.type.c_str();
  node_.inputs = lay_out(inputs_, definition.inputs, call.inputs, "input");
  node_.outputs = lay_out(outputs_, definition.outputs, call.outputs, "output");
  for (const auto* list : {&call.attributes, &op.private_attributes}) {
    for (const HostAttribute& attribute : *list) attribute_values_.push_back(store(attribute));
  }
  node_.attributes = &attributes_.emplace(
      pyacl::op::Items<const void*>{attribute_values_.data(), attribute_values_.size()});
}

std::string CallNode::explain(const void* address) const {
  for (const Values& values : values_) {
    if (!values.memory.guard_holds(address)) continue;
    if (values.are_given) {
      return concat("it read past the end of the ", values.bytes, " bytes of ", values.name);
    }
    return concat("it read the values of ", values.name,
                  ", which are on the device. Only a value-dependent input has values on the "
                  "host: give the input ValueDepend(REQUIRED), and pass it as a host array");
  }
  return "";
}

pyacl::op::Side CallNode::lay_out(Side& side, const std::vector<Parameter>& parameters,
                                  const std::vector<HostArgument>& arguments, const char* role) {
  if (arguments.size() != parameters.size()) {
    fail(failure_, op_.definition.type, " has ", parameters.size(), " ", role, "s, and was given ",
         arguments.size());
  }
  for (size_t index = 0; index < parameters.size(); ++index) {
    const std::vector<HostTensor>& tensors = arguments[index].tensors;
    const bool is_dynamic = parameters[index].kind == Parameter::Kind::kDynamic;
    const std::string name = concat("the ", role, " ", parameters[index].name);
    side.anchors.emplace_back(side.instances.size(), tensors.size());
    for (size_t i = 0; i < tensors.size(); ++i) {
      side.instances.push_back(
          instance_of(tensors[i], is_dynamic ? concat(name, "[", i, "]") : name));
    }
    if (tensors.empty() && !is_dynamic) side.instances.emplace_back().description.SetExist(false);
  }
  return {{side.anchors.data(), side.anchors.size()},
          {side.instances.data(), side.instances.size()}};
}

pyacl::op::Instance CallNode::instance_of(const HostTensor& tensor, const std::string& name) {
  const size_t rank = tensor.shape.size();
  if (rank > gert::Shape::kMaxDimNum) {
    fail(failure_, name, " has ", rank, " dimensions, and a gert::Shape holds ",
         gert::Shape::kMaxDimNum);
  }
  pyacl::op::Instance instance;
  instance.is_view = !tensor.strides.empty();
  instance.offset = tensor.offset;
  instance.strides.SetDimNum(rank);
  gert::StorageShape shape;
  for (const int64_t dim : tensor.shape) shape.MutableOriginShape().AppendDim(dim);
  shape.MutableStorageShape() = shape.GetOriginShape();
  uint64_t dense = 1;
  for (size_t axis = rank; axis-- > 0; dense *= tensor.shape[axis]) {
    instance.strides[axis] = axis < tensor.strides.size() ? tensor.strides[axis] : dense;
  }

  const auto type = static_cast<ge::DataType>(tensor.dtype);
  const auto format = static_cast<ge::Format>(tensor.format);
  instance.description.SetDataType(type);
  instance.description.SetOriginFormat(format);
  instance.description.SetStorageFormat(format);

  // As on CANN, a tensor on the device has an address, which the host cannot read.
  const int64_t size = ge::GetSizeInBytes(shape.GetShape().GetShapeSize(), type);
  const size_t guard = std::clamp<int64_t>(size, 4096, 16 << 20);
  const bool is_on_host = tensor.values.has_value();
  const Values& values =
      values_.emplace_back(name, is_on_host, is_on_host ? tensor.values->size() : 0, guard);
  if (is_on_host) tensor.values->copy(values.memory.data(), values.bytes);
  instance.tensor =
      gert::Tensor(shape, instance.description.GetFormat(),
                   is_on_host ? gert::kOnHost : gert::kOnDeviceHbm, type, values.memory.data());
  return instance;
}

const void* CallNode::store(const HostAttribute& attribute) {
  if (attribute.form == HostAttribute::kAbsent) return nullptr;
  const std::string& bytes = attribute.bytes;
  if (attribute.form == HostAttribute::kValue) {
    char* const value = allocate(bytes.size());
    bytes.copy(value, bytes.size());
    return value;
  }
  auto* const list =
      new (allocate(sizeof(gert::ContinuousVector) + bytes.size())) gert::ContinuousVector;
  list->Init(bytes.size() / std::max<size_t>(attribute.element_bytes, 1));
  list->SetSize(list->GetCapacity());
  bytes.copy(static_cast<char*>(list->MutableData()), bytes.size());
  return list;
}

// With zeros after it, which end a string.
char* CallNode::allocate(size_t bytes) {
  return reinterpret_cast<char*>(storage_.emplace_back(bytes / 8 + 1).data());
}

}  // namespace emu::project
