// Brings the bitcode of early Android releases to the format that later ones read.

#ifndef BCINFO_BITCODETRANSLATOR_H
#define BCINFO_BITCODETRANSLATOR_H

#include <cstddef>

namespace bcinfo {

class BitcodeTranslator {
public:
  /// `version` is the API level that the bitcode was made for. The bitcode is not copied, so it must outlive this.
  BitcodeTranslator(const char *bitcode, size_t bitcodeSize, unsigned int version);
  ~BitcodeTranslator();

  /// Rewrites bitcode for API 11 to 15 in the format of API 16. That for 16 to 24, or for a development build, passes
  /// through. False for any other level, and for bitcode that cannot be translated.
  bool translate();

  /// Null until translate() succeeds. It lasts as long as this object.
  const char *getTranslatedBitcode() const;
  size_t getTranslatedBitcodeSize() const;

  /// Why translate() failed, or "". Android's library lacks this, and writes to the log.
  const char *getErrorMessage() const;

private:
  BitcodeTranslator(const BitcodeTranslator &);
  void operator=(const BitcodeTranslator &);

  struct State;
  State *state_;
};

} // namespace bcinfo

#endif
