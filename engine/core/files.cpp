#include "engine/core/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <format>
#include <fstream>
#include <system_error>
#include <utility>

#include "engine/core/error.h"
#include "engine/core/text.h"

namespace lume {
namespace {

Error make_errno_error(const std::filesystem::path& file, std::string_view action) {
    return Error("{}: cannot {}: {}", file.string(), action, std::generic_category().message(errno));
}

}  // namespace

Bytes read_file(const std::filesystem::path& file) {
    return read_file_prefix(file, SIZE_MAX);
}

Bytes read_file_prefix(const std::filesystem::path& file, std::size_t max_byte_count) {
    std::error_code error;
    const auto size = std::min<std::uintmax_t>(std::filesystem::file_size(file, error), max_byte_count);
    if (error) throw Error("{}: cannot read: {}", file.string(), error.message());
    Bytes bytes(size);
    std::ifstream stream(file, std::ios::binary);
    if (!stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) {
        throw make_errno_error(file, "read");
    }
    return bytes;
}

std::string get_lower_case_extension(const std::filesystem::path& file) {
    return to_lower_case(file.extension().native());
}

void require_distinct_from_inputs(const std::filesystem::path& output, std::span<const std::filesystem::path> inputs) {
    std::error_code ignored;
    const auto resolved = std::filesystem::weakly_canonical(output, ignored);
    if (!std::filesystem::exists(resolved, ignored)) return;
    for (const auto& input : inputs) {
        if (std::filesystem::equivalent(resolved, input, ignored)) {
            throw Error("{}: is an input, and would be overwritten; choose another name", output.string());
        }
    }
}

PendingFile::PendingFile(std::filesystem::path target) : target_(std::move(target)) {
    static std::atomic<int> sequence_number = 0;
    std::error_code error;
    const auto target_status = std::filesystem::status(target_, error);
    if (is_directory(target_status) || !target_.has_filename())
        throw Error("{}: is a directory; specify a file", target_.string());
    if (is_other(target_status)) throw Error("{}: is a device or a pipe; specify a regular file", target_.string());
    resolved_target_ = std::filesystem::weakly_canonical(std::filesystem::absolute(target_), error);
    const auto directory = resolved_target_.parent_path();
    if (!error) std::filesystem::create_directories(directory, error);
    if (error) throw Error("{}: cannot write: {}", target_.string(), error.message());
    if (exists(target_status) && access(resolved_target_.c_str(), W_OK) != 0) throw make_errno_error(target_, "write");

    const auto timestamp = std::chrono::system_clock::now().time_since_epoch().count();
    staging_path_ = directory / std::format(".chronolume-{:x}-{}-{}.part", timestamp, getpid(), sequence_number++);
    if (access("/proc/self/fd", X_OK) == 0)
        descriptor_ = open(directory.c_str(), O_RDWR | O_APPEND | O_TMPFILE | O_CLOEXEC, 0666);
    path_ = descriptor_ >= 0 ? std::format("/proc/self/fd/{}", descriptor_) : staging_path_.string();
    // Some file systems, such as those of memory cards and network shares, do not support O_TMPFILE.
    if (descriptor_ < 0)
        descriptor_ = open(staging_path_.c_str(), O_RDWR | O_APPEND | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ < 0) throw make_errno_error(target_, "write");
    if (exists(target_status)) fchmod(descriptor_, static_cast<mode_t>(target_status.permissions()) & 0777);
}

PendingFile::~PendingFile() {
    close(descriptor_);
    unlink(staging_path_.c_str());
}

void PendingFile::append(std::span<const std::uint8_t> bytes) {
    while (!bytes.empty()) {
        const auto written_byte_count = write(descriptor_, bytes.data(), bytes.size());
        if (written_byte_count < 0 && errno != EINTR) throw make_errno_error(target_, "write");
        if (written_byte_count > 0) bytes = bytes.subspan(written_byte_count);
    }
}

void PendingFile::commit() {
    const bool is_unnamed = path_ != staging_path_;
    if (fdatasync(descriptor_) != 0 ||
        (is_unnamed && linkat(AT_FDCWD, path_.c_str(), AT_FDCWD, staging_path_.c_str(), AT_SYMLINK_FOLLOW) != 0) ||
        rename(staging_path_.c_str(), resolved_target_.c_str()) != 0) {
        throw make_errno_error(target_, "write");
    }
}

void write_file(const std::filesystem::path& file, std::span<const std::uint8_t> bytes) {
    PendingFile pending(file);
    pending.append(bytes);
    pending.commit();
}

void write_file(const std::filesystem::path& file, std::string_view text) {
    write_file(file, as_byte_span(text));
}

}  // namespace lume
