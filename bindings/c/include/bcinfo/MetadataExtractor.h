// Lists what a RenderScript script exports.

#ifndef BCINFO_METADATAEXTRACTOR_H
#define BCINFO_METADATAEXTRACTOR_H

#include <cstddef>
#include <stdint.h>
// Programs written for Android's headers may count on this.
#include <memory>

namespace bcinfo {

/// RS_FP_Imprecise is for programs of Android 4. Its pragma gives RS_FP_Relaxed, as it does from Android 5 on.
enum RSFloatPrecision { RS_FP_Full, RS_FP_Relaxed, RS_FP_Imprecise };

/// The bits of a kernel's signature. MD_SIG_Kernel marks the newer style of kernel, and each other an argument.
enum MetadataSignatureBitval {
  MD_SIG_None = 0,
  MD_SIG_In = 1 << 0,
  MD_SIG_Out = 1 << 1,
  MD_SIG_Usr = 1 << 2,
  MD_SIG_X = 1 << 3,
  MD_SIG_Y = 1 << 4,
  MD_SIG_Kernel = 1 << 5,
  MD_SIG_Z = 1 << 6,
  MD_SIG_Ctxt = 1 << 7
};

/// Lists are in slot order, last as long as this object, and are null while they are empty. Names have the bytes
/// that the script has, which need not be UTF-8.
///
/// Android's constructor from an llvm::Module is missing, because this library has no LLVM.
class MetadataExtractor {
public:
  /// A kernel that reduces its inputs to one value. The name of a function that it lacks is null.
  struct Reduce {
    const char *mReduceName, *mInitializerName, *mAccumulatorName, *mCombinerName, *mOutConverterName, *mHalterName;
    uint32_t mSignature, mInputCount, mAccumulatorDataSize;

    Reduce()
        : mReduceName(), mInitializerName(), mAccumulatorName(), mCombinerName(), mOutConverterName(), mHalterName(),
          mSignature(), mInputCount(), mAccumulatorDataSize() {}
  };

  /// The bitcode is not copied, so it must last until extract() returns.
  MetadataExtractor(const char *bitcode, size_t bitcodeSize);
  ~MetadataExtractor();

  /// Fills the lists. False if the bitcode is damaged, or its metadata is incomplete or contradicts itself.
  bool extract();

  /// Why extract() failed, or "". Android's library lacks this, and writes to the log.
  const char *getErrorMessage() const;

  /// From the wrapper, as BitcodeWrapper gives them. They need no extract().
  uint32_t getTargetAPI() const;
  uint32_t getCompilerVersion() const;
  uint32_t getOptimizationLevel() const;

  size_t getExportVarCount() const;
  const char **getExportVarNameList() const;

  size_t getExportFuncCount() const;
  const char **getExportFuncNameList() const;

  /// The length of the next three lists. A script from a compiler that listed no kernels has one, `root`.
  size_t getExportForEachSignatureCount() const;
  const char **getExportForEachNameList() const;
  const uint32_t *getExportForEachSignatureList() const;
  const uint32_t *getExportForEachInputCountList() const;

  size_t getExportReduceCount() const;
  const Reduce *getExportReduceList() const;

  size_t getPragmaCount() const;
  const char **getPragmaKeyList() const;
  const char **getPragmaValueList() const;

  /// The slots of the variables that hold RenderScript objects.
  size_t getObjectSlotCount() const;
  const uint32_t *getObjectSlotList() const;

  RSFloatPrecision getRSFloatPrecision() const;
  bool isThreadable() const;
  bool hasDebugInfo() const;
  /// Null if the compiler left none.
  const char *getBuildChecksum() const;

  static bool hasForEachSignatureIn(uint32_t signature) { return has(signature, MD_SIG_In); }
  static bool hasForEachSignatureOut(uint32_t signature) { return has(signature, MD_SIG_Out); }
  static bool hasForEachSignatureUsrData(uint32_t signature) { return has(signature, MD_SIG_Usr); }
  static bool hasForEachSignatureX(uint32_t signature) { return has(signature, MD_SIG_X); }
  static bool hasForEachSignatureY(uint32_t signature) { return has(signature, MD_SIG_Y); }
  static bool hasForEachSignatureZ(uint32_t signature) { return has(signature, MD_SIG_Z); }
  static bool hasForEachSignatureKernel(uint32_t signature) { return has(signature, MD_SIG_Kernel); }
  static bool hasForEachSignatureCtxt(uint32_t signature) { return has(signature, MD_SIG_Ctxt); }

private:
  MetadataExtractor(const MetadataExtractor &);
  void operator=(const MetadataExtractor &);

  static bool has(uint32_t signature, uint32_t bit) { return (signature & bit) != 0; }

  struct State;
  State *state_;
};

} // namespace bcinfo

#endif
