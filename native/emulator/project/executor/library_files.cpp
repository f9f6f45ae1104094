#include "project/executor/library_files.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <climits>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "abi/stamp.h"
#include "device/error.h"

namespace emu::project {
namespace {

namespace fs = std::filesystem;

constexpr const char* kReinstall = ". Install the whole package again, or build it again";

// The descriptor stays open, since the loader knows libraries by their paths.
std::string file_in_memory(const pyacl::op::Library& row) {
  const int file = memfd_create("pyacl-operator", MFD_CLOEXEC);
  const auto* content = static_cast<const char*>(row.content);
  for (size_t done = 0; done < row.bytes;) {
    const ssize_t written = file < 0 ? -1 : write(file, content + done, row.bytes - done);
    if (written < 0) {
      const std::string reason = std::strerror(errno);
      if (file >= 0) close(file);
      fail(ACLNN_ERR_INNER_OP_FILE_INVALID, "cannot unpack the embedded ", row.text, ": ", reason);
    }
    done += written;
  }
  return concat("/proc/self/fd/", file);
}

// The package around op_api/lib, and then the installed ones, for an API library that was copied.
std::vector<fs::path> package_folders(const pyacl::op::Operator& op) {
  std::vector<fs::path> folders;
  Dl_info symbol;
  link_map* library = nullptr;
  char origin[PATH_MAX];
  // The loader remembers this folder even if it was named relative to an earlier working one.
  if (dladdr1(&op, &symbol, reinterpret_cast<void**>(&library), RTLD_DL_LINKMAP) &&
      *library->l_name && dlinfo(library, RTLD_DI_ORIGIN, origin) == 0) {
    std::error_code ignored;
    const fs::path file = fs::path(origin) / fs::path(library->l_name).filename();
    folders.push_back(
        fs::weakly_canonical(file, ignored).parent_path().parent_path().parent_path());
  }
  const char* installed = std::getenv("ASCEND_CUSTOM_OPP_PATH");
  std::istringstream entries(installed ? installed : "");
  for (std::string entry; std::getline(entries, entry, ':');) {
    if (!entry.empty()) folders.push_back(entry);
  }
  return folders;
}

}  // namespace

std::string package_file(const pyacl::op::Operator& op, const pyacl::op::Library& row) {
  if (row.content) return file_in_memory(row);
  const std::vector<fs::path> folders = package_folders(op);
  for (const fs::path& folder : folders) {
    std::error_code error;
    const fs::path file = folder / row.text;
    const uintmax_t bytes = fs::file_size(file, error);
    if (error) continue;
    if (bytes == row.bytes) return file;
    fail(ACLNN_ERR_INNER_OP_FILE_INVALID, file.string(), " has ", bytes, " bytes in place of ",
         row.bytes, ", so it is truncated or from another build", kReinstall);
  }
  fail(ACLNN_ERR_INNER_OP_FILE_INVALID, "the package of ", op.type, " lacks ", row.text,
       ", which is neither in ", folders.empty() ? "it" : folders[0].string(),
       " nor on ASCEND_CUSTOM_OPP_PATH", kReinstall);
}

void require_loadable(const std::string& path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  if (!file)
    fail(ACLNN_ERR_INNER_OP_FILE_INVALID, "cannot read ", path, ": ", std::strerror(errno));
  const uint64_t bytes = file.tellg();
  ElfW(Ehdr) header;
  // The sections' table comes last. The loader maps what is missing, and dies on touching it.
  if (!file.seekg(0).read(reinterpret_cast<char*>(&header), sizeof header) ||
      std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_shoff > bytes ||
      uint64_t{header.e_shnum} * header.e_shentsize > bytes - header.e_shoff) {
    fail(ACLNN_ERR_INNER_OP_FILE_INVALID, path, " is truncated, or is no library", kReinstall);
  }
  if (abi::has_stale_kernels(path.c_str())) require_stamp("", path);
}

void require_stamp(const char* stamp, const std::string& what) {
  if (std::strcmp(stamp, PYACL_ABI_STAMP) == 0) return;
  fail(ACLNN_ERR_INNER_OP_FILE_INVALID, what,
       " was built for another version of the pyacl_gather emulator (this one's ABI "
       "is " PYACL_ABI_STAMP "). Build the package again");
}

}  // namespace emu::project
