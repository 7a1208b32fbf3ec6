// libbcinfo as a C++ program meets it. libllconv makes its input, so the two also meet in one program.

#include <bcinfo/BitcodeTranslator.h>
#include <bcinfo/BitcodeWrapper.h>
#include <bcinfo/MetadataExtractor.h>
#include <llconv.h>
#include <string>

#include "check.h"

using namespace bcinfo;
using std::string;

static const string SCRIPT = R"(
@gain = global float 1.0
declare float @"caf\E9"(float, float, i32)
declare void @add(ptr, i32)
!\23pragma = !{!0}
!\23rs_export_var = !{!1}
!\23rs_export_func = !{!2}
!\23rs_export_foreach_name = !{!3}
!\23rs_export_foreach = !{!4}
!\23rs_export_reduce = !{!5}
!\23rs_object_slots = !{!4}
!0 = !{!"rs_fp_relaxed", !"\FF"}
!1 = !{!"gain", !"1"}
!2 = !{!"reset"}
!3 = !{!"caf\E9"}
!4 = !{!"43"}
!5 = !{!"sum", !"4", !{!"add", !"1"}, null, !"merge"}
)";

static string compile(const char *target) {
  const char *options[] = {"--to", target};
  llconv_result *result = llconv_convert(SCRIPT.data(), SCRIPT.size(), options, 2);
  CHECK(llconv_result_status(result) == LLCONV_OK);
  size_t length;
  const char *bytes = static_cast<const char *>(llconv_result_bytes(result, &length));
  string bitcode(bytes, length);
  llconv_result_free(result);
  return bitcode;
}

static string wrap(const string &raw, uint32_t api) {
  AndroidBitcodeWrapper header;
  CHECK(writeAndroidBitcodeWrapper(&header, raw.size(), api, 1800, 2) == 44);
  return string(reinterpret_cast<const char *>(&header), sizeof header) + raw;
}

static void aWrittenWrapperIsReadBack() {
  const string raw = compile("3.2"), wrapped = wrap(raw, 19);
  BitcodeWrapper wrapper(wrapped.data(), wrapped.size()), none(raw.data(), raw.size());
  CHECK(wrapper.unwrap() && wrapper.getBCFileType() == BC_WRAPPER && wrapper.getHeaderVersion() == 0);
  CHECK(wrapper.getTargetAPI() == 19 && wrapper.getCompilerVersion() == 1800 && wrapper.getOptimizationLevel() == 2);
  CHECK(none.getBCFileType() == BC_RAW && none.getTargetAPI() == 0 && none.getOptimizationLevel() == 3);
  CHECK(!BitcodeWrapper(wrapped.data(), 30).unwrap() && !BitcodeWrapper(nullptr, 0).unwrap());
  CHECK(writeAndroidBitcodeWrapper(nullptr, 0, 19, 0, 3) == 0);
}

static void expectExports(const char *bitcode, size_t size) {
  MetadataExtractor script(bitcode, size);
  CHECK(script.getExportVarCount() == 0 && !script.getExportVarNameList() && script.getTargetAPI() == 16);
  CHECK(script.extract());
  const char **kernels = script.getExportForEachNameList();
  CHECK(script.extract());
  CHECK(script.getExportVarCount() == 1 && script.getExportVarNameList()[0] == string("gain"));
  CHECK(script.getExportFuncCount() == 1 && script.getExportFuncNameList()[0] == string("reset"));
  CHECK(script.getExportForEachSignatureCount() == 1 && kernels[0] == string("caf\xe9"));
  CHECK(script.getExportForEachInputCountList()[0] == 2);
  const uint32_t signature = script.getExportForEachSignatureList()[0];
  CHECK(signature == (MD_SIG_In | MD_SIG_Out | MD_SIG_X | MD_SIG_Kernel));
  CHECK(script.hasForEachSignatureX(signature) && !script.hasForEachSignatureY(signature));
  CHECK(script.getPragmaCount() == 1 && script.getPragmaKeyList()[0] == string("rs_fp_relaxed"));
  CHECK(script.getPragmaValueList()[0] == string("\xff") && script.getRSFloatPrecision() == RS_FP_Relaxed);
  CHECK(script.getObjectSlotCount() == 1 && script.getObjectSlotList()[0] == 43);
  CHECK(script.isThreadable() && !script.getBuildChecksum() && !script.hasDebugInfo());
  CHECK(script.getExportReduceCount() == 1);
  const MetadataExtractor::Reduce &sum = script.getExportReduceList()[0];
  CHECK(sum.mReduceName == string("sum") && sum.mAccumulatorName == string("add"));
  CHECK(sum.mCombinerName == string("merge") && !sum.mInitializerName && !sum.mOutConverterName && !sum.mHalterName);
  CHECK(sum.mSignature == 1 && sum.mInputCount == 1 && sum.mAccumulatorDataSize == 4);
}

static void oldBitcodeIsTranslatedAndLaterPassesThrough() {
  const string old = compile("android-11"), later = compile("android-16");
  BitcodeTranslator translator(old.data(), old.size(), 11), passer(later.data(), later.size(), 16);
  CHECK(!translator.getTranslatedBitcode() && translator.translate() && *translator.getErrorMessage() == 0);
  expectExports(translator.getTranslatedBitcode(), translator.getTranslatedBitcodeSize());
  CHECK(passer.translate() && passer.getTranslatedBitcode() == later.data());
  expectExports(passer.getTranslatedBitcode(), passer.getTranslatedBitcodeSize());
}

static void failuresSayWhy() {
  const string whole = compile("3.0"), cut = wrap(whole.substr(0, 200), 14);
  BitcodeTranslator tooOld(whole.data(), whole.size(), 10), damaged(cut.data(), cut.size(), 14);
  CHECK(!tooOld.translate() && strstr(tooOld.getErrorMessage(), "API level 10"));
  CHECK(!damaged.translate() && !damaged.getTranslatedBitcode() && !BitcodeTranslator(nullptr, 0, 16).translate());
  MetadataExtractor extractor(cut.data(), cut.size());
  CHECK(!extractor.extract() && strstr(extractor.getErrorMessage(), "at bit") && extractor.getPragmaCount() == 0);
}

int main() {
  aWrittenWrapperIsReadBack();
  oldBitcodeIsTranslatedAndLaterPassesThrough();
  failuresSayWhy();
}
