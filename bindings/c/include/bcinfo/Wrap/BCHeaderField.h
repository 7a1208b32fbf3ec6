// The tags of the fields in Android's bitcode wrapper.

#ifndef BCINFO_WRAP_BCHEADERFIELD_H
#define BCINFO_WRAP_BCHEADERFIELD_H

// Programs written for Android's headers may count on these.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

class BCHeaderField {
public:
  enum Tag { kInvalid, kBitcodeHash, kAndroidCompilerVersion = 0x4001, kAndroidOptimizationLevel };
};

#endif
