// libbcinfo's classes, over the functions of engine.h.

#include "bcinfo/BitcodeTranslator.h"
#include "bcinfo/BitcodeWrapper.h"
#include "bcinfo/MetadataExtractor.h"

#include <memory>

#include "engine.h"

namespace bcinfo {

BitcodeWrapper::BitcodeWrapper(const char *bitcode, size_t bitcodeSize) {
  const bcinfo_engine_header header = bcinfo_engine_read_header(bitcode, bitcodeSize);
  type_ = header.is_wrapped ? BC_WRAPPER : header.is_bitcode ? BC_RAW : BC_NOT_BC;
  headerVersion_ = header.header_version;
  targetAPI_ = header.target_api;
  compilerVersion_ = header.compiler_version;
  optimizationLevel_ = header.optimization_level;
}

// Both classes ask the engine once and keep its answer, so that a second call leaves earlier pointers valid.

struct BitcodeTranslator::State {
  const char *bitcode;
  size_t size;
  unsigned int api;
  bcinfo_engine_answer answer;
};

BitcodeTranslator::BitcodeTranslator(const char *bitcode, size_t bitcodeSize, unsigned int version)
    : state_(new State{bitcode, bitcodeSize, version, {}}) {}

BitcodeTranslator::~BitcodeTranslator() {
  bcinfo_engine_free(state_->answer.storage);
  delete state_;
}

bool BitcodeTranslator::translate() {
  if (!state_->answer.storage)
    state_->answer = bcinfo_engine_translate(state_->bitcode, state_->size, state_->api);
  return !state_->answer.error;
}

const char *BitcodeTranslator::getTranslatedBitcode() const { return state_->answer.bitcode; }
size_t BitcodeTranslator::getTranslatedBitcodeSize() const { return state_->answer.bitcode_size; }
const char *BitcodeTranslator::getErrorMessage() const { return state_->answer.error ? state_->answer.error : ""; }

struct MetadataExtractor::State {
  const char *bitcode;
  size_t size;
  BitcodeWrapper wrapper;
  bcinfo_engine_answer answer;
  bcinfo_engine_script script;
  std::unique_ptr<Reduce[]> reduces;
};

MetadataExtractor::MetadataExtractor(const char *bitcode, size_t bitcodeSize)
    : state_(new State{bitcode, bitcodeSize, BitcodeWrapper(bitcode, bitcodeSize), {}, {}, nullptr}) {
  state_->script.is_threadable = true;
}

MetadataExtractor::~MetadataExtractor() {
  bcinfo_engine_free(state_->answer.storage);
  delete state_;
}

static MetadataExtractor::Reduce toReduce(const bcinfo_engine_reduce &kernel) {
  MetadataExtractor::Reduce reduce;
  reduce.mReduceName = kernel.name;
  reduce.mInitializerName = kernel.initializer;
  reduce.mAccumulatorName = kernel.accumulator;
  reduce.mCombinerName = kernel.combiner;
  reduce.mOutConverterName = kernel.out_converter;
  reduce.mHalterName = kernel.halter;
  reduce.mSignature = kernel.signature;
  reduce.mInputCount = kernel.input_count;
  reduce.mAccumulatorDataSize = kernel.accumulator_size;
  return reduce;
}

bool MetadataExtractor::extract() {
  State &state = *state_;
  if (!state.answer.storage)
    state.answer = bcinfo_engine_extract(state.bitcode, state.size);
  if (state.answer.error)
    return false;
  state.script = *state.answer.script;
  if (state.script.reduce_count != 0 && !state.reduces) {
    state.reduces.reset(new Reduce[state.script.reduce_count]);
    for (size_t index = 0; index < state.script.reduce_count; ++index)
      state.reduces[index] = toReduce(state.script.reduces[index]);
  }
  return true;
}

const char *MetadataExtractor::getErrorMessage() const { return state_->answer.error ? state_->answer.error : ""; }

uint32_t MetadataExtractor::getTargetAPI() const { return state_->wrapper.getTargetAPI(); }
uint32_t MetadataExtractor::getCompilerVersion() const { return state_->wrapper.getCompilerVersion(); }
uint32_t MetadataExtractor::getOptimizationLevel() const { return state_->wrapper.getOptimizationLevel(); }

// Android's interface lacks the inner const.
static const char **names(const char *const *list) { return const_cast<const char **>(list); }

size_t MetadataExtractor::getExportVarCount() const { return state_->script.variable_count; }
const char **MetadataExtractor::getExportVarNameList() const { return names(state_->script.variables); }

size_t MetadataExtractor::getExportFuncCount() const { return state_->script.function_count; }
const char **MetadataExtractor::getExportFuncNameList() const { return names(state_->script.functions); }

size_t MetadataExtractor::getExportForEachSignatureCount() const { return state_->script.kernel_count; }
const char **MetadataExtractor::getExportForEachNameList() const { return names(state_->script.kernel_names); }
const uint32_t *MetadataExtractor::getExportForEachSignatureList() const { return state_->script.kernel_signatures; }
const uint32_t *MetadataExtractor::getExportForEachInputCountList() const { return state_->script.kernel_input_counts; }

size_t MetadataExtractor::getExportReduceCount() const { return state_->script.reduce_count; }
const MetadataExtractor::Reduce *MetadataExtractor::getExportReduceList() const { return state_->reduces.get(); }

size_t MetadataExtractor::getPragmaCount() const { return state_->script.pragma_count; }
const char **MetadataExtractor::getPragmaKeyList() const { return names(state_->script.pragma_keys); }
const char **MetadataExtractor::getPragmaValueList() const { return names(state_->script.pragma_values); }

size_t MetadataExtractor::getObjectSlotCount() const { return state_->script.object_slot_count; }
const uint32_t *MetadataExtractor::getObjectSlotList() const { return state_->script.object_slots; }

RSFloatPrecision MetadataExtractor::getRSFloatPrecision() const {
  return state_->script.is_relaxed ? RS_FP_Relaxed : RS_FP_Full;
}

bool MetadataExtractor::isThreadable() const { return state_->script.is_threadable; }
bool MetadataExtractor::hasDebugInfo() const { return state_->script.has_debug_info; }
const char *MetadataExtractor::getBuildChecksum() const { return state_->script.build_checksum; }

} // namespace bcinfo
