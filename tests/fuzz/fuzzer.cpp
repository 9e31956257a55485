// The libFuzzer entry points. Usage: fuzz TARGET CORPUS [libFuzzer's options]

#include <algorithm>
#include <cstdlib>
#include <format>
#include <print>

#include "engine/core/error.h"
#include "tests/fuzz/fuzz_targets.h"

namespace {

const lume::test::FuzzTarget* selected_target = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* argument_count, char*** arguments) {
    const auto targets = lume::test::get_fuzz_targets();
    const auto found =
        std::ranges::find(targets, *argument_count >= 3 ? (*arguments)[1] : "", &lume::test::FuzzTarget::name);
    if (found == targets.end()) {
        std::print(stderr, "usage: fuzz scene|project|mpo|picture CORPUS [libFuzzer's options]\n");
        std::exit(2);
    }
    selected_target = &*found;
    const std::filesystem::path corpus_directory = (*arguments)[2];
    if (!std::filesystem::exists(corpus_directory)) {
        int seed_index = 0;
        for (const lume::Bytes& seed : found->make_seeds())
            lume::write_file(corpus_directory / std::format("seed-{}", seed_index++), seed);
    }
    // Removes TARGET from the arguments that libFuzzer parses.
    (*arguments)[1] = (*arguments)[0];
    ++*arguments;
    --*argument_count;
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        selected_target->read({data, size});
    } catch (const lume::Error&) {
        return 0;
    }
    return 0;
}
