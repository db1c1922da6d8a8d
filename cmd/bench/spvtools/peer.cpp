// C entry points to SPIRV-Tools' linker and optimiser, for the benchmarks.
// Each returns the number of words in its result, or 0 after printing why not.
#include <cstdio>
#include <spirv-tools/linker.hpp>
#include <spirv-tools/optimizer.hpp>

namespace {

constexpr spv_target_env kEnv = SPV_ENV_UNIVERSAL_1_6;

void print(spv_message_level_t level, const char*, const spv_position_t&, const char* message) {
  if (level <= SPV_MSG_ERROR) std::fprintf(stderr, "SPIRV-Tools: %s\n", message);
}

}  // namespace

// The modules lie end to end in words.
extern "C" size_t peer_link(const uint32_t* words, const size_t* sizes, size_t count) {
  static spvtools::Context context(kEnv);
  context.SetMessageConsumer(print);
  std::vector<const uint32_t*> modules;
  for (size_t i = 0; i < count; words += sizes[i++]) modules.push_back(words);
  spvtools::LinkerOptions options;
  options.SetUseHighestVersion(true);
  std::vector<uint32_t> linked;
  return spvtools::Link(context, modules.data(), sizes, count, &linked, options) == SPV_SUCCESS ? linked.size() : 0;
}

// passes holds spirv-opt's flags, each followed by a NUL, and then one more NUL.
// The validator is off, since Sinter does not validate either.
extern "C" size_t peer_optimize(const uint32_t* words, size_t size, const char* passes) {
  spvtools::Optimizer optimizer(kEnv);
  optimizer.SetMessageConsumer(print);
  for (std::string flag; !(flag = passes).empty(); passes += flag.size() + 1) {
    if (!optimizer.RegisterPassFromFlag(flag)) return 0;
  }
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  std::vector<uint32_t> optimized;
  return optimizer.Run(words, size, &optimized, options) ? optimized.size() : 0;
}
