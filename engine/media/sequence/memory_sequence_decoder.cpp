#include <algorithm>
#include <utility>

#include "engine/media/sequence/sequence_decoder.h"

namespace lume::media {
namespace {

class MemorySequenceDecoder final : public SequenceDecoder {
public:
    explicit MemorySequenceDecoder(std::shared_ptr<const std::vector<Frame>> frames) : frames_(std::move(frames)) {}

    [[nodiscard]] SequenceInfo get_info() const override {
        return {frames_->front().image.size(), static_cast<int>(frames_->size()), "index"};
    }

    [[nodiscard]] std::vector<Frame> read_frames(int count, BufferPool& /*buffer_pool*/,
                                                 std::vector<SkippedFile>& /*skipped_files*/) override {
        const auto batch =
            std::span(*frames_).subspan(next_index_, std::min<std::size_t>(count, frames_->size() - next_index_));
        next_index_ += batch.size();
        return {batch.begin(), batch.end()};
    }

    [[nodiscard]] std::vector<Frame> sample_frames(int count) const override { return sample_evenly(*frames_, count); }

private:
    std::shared_ptr<const std::vector<Frame>> frames_;
    std::size_t next_index_ = 0;
};

}  // namespace

std::unique_ptr<SequenceDecoder> open_memory_sequence(std::shared_ptr<const std::vector<Frame>> frames) {
    return std::make_unique<MemorySequenceDecoder>(std::move(frames));
}

}  // namespace lume::media
