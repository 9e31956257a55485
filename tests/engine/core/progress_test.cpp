#include "engine/core/progress.h"

#include <gtest/gtest.h>

#include "engine/core/error.h"
#include "engine/core/parallel.h"

namespace lume {
namespace {

TEST(Progress, AccumulatesFractionAcrossStages) {
    Progress progress;
    progress.begin_stage("first", 0.5);
    progress.begin_stage("second", 1, 10);
    progress.advance(5);
    EXPECT_DOUBLE_EQ(progress.get_snapshot().fraction, 0.75);
}

TEST(Progress, CancelsParallelLoop) {
    Progress progress;
    progress.cancel();
    EXPECT_THROW(parallel_for(8, [&](int) { progress.advance(); }), Cancelled);
}

}  // namespace
}  // namespace lume
