// Reads and writes the header that Android puts before bitcode.

#ifndef BCINFO_BITCODEWRAPPER_H
#define BCINFO_BITCODEWRAPPER_H

#include <cstddef>
#include <stdint.h>

#include "bcinfo/Wrap/BCHeaderField.h"

namespace bcinfo {

/// The 44 bytes of the header, as a little-endian machine lays them out.
struct AndroidBitcodeWrapper {
  uint32_t Magic, Version, BitcodeOffset, BitcodeSize;
  uint32_t HeaderVersion, TargetAPI, PNaClVersion;
  uint16_t CompilerVersionTag, CompilerVersionLen;
  uint32_t CompilerVersion;
  uint16_t OptimizationLevelTag, OptimizationLevelLen;
  uint32_t OptimizationLevel;
};

/// Fills in the header for `bitcodeSize` bytes of raw bitcode, and returns its size, or 0 if `wrapper` is null.
inline size_t writeAndroidBitcodeWrapper(AndroidBitcodeWrapper *wrapper, size_t bitcodeSize, uint32_t targetAPI,
                                         uint32_t compilerVersion, uint32_t optimizationLevel) {
  const uint32_t size = sizeof(AndroidBitcodeWrapper);
  const AndroidBitcodeWrapper header = {
      0x0B17C0DE, 0, size, static_cast<uint32_t>(bitcodeSize),
      0, targetAPI, 0,
      BCHeaderField::kAndroidCompilerVersion, sizeof compilerVersion, compilerVersion,
      BCHeaderField::kAndroidOptimizationLevel, sizeof optimizationLevel, optimizationLevel};
  return wrapper ? (*wrapper = header, size) : 0;
}

enum BCFileType { BC_NOT_BC, BC_WRAPPER, BC_RAW };

/// What the start of a file says. It keeps no pointer to the file.
class BitcodeWrapper {
public:
  BitcodeWrapper(const char *bitcode, size_t bitcodeSize);

  /// Whether the file is bitcode, raw or in a sound wrapper.
  bool unwrap() { return type_ != BC_NOT_BC; }

  BCFileType getBCFileType() const { return type_; }

  /// These three are 0 where the file does not say.
  uint32_t getHeaderVersion() const { return headerVersion_; }
  uint32_t getTargetAPI() const { return targetAPI_; }
  uint32_t getCompilerVersion() const { return compilerVersion_; }

  /// 3 where the file does not say.
  uint32_t getOptimizationLevel() const { return optimizationLevel_; }

private:
  BCFileType type_;
  uint32_t headerVersion_, targetAPI_, compilerVersion_, optimizationLevel_;
};

} // namespace bcinfo

#endif
