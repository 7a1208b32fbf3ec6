//! Bits, abbreviations and blocks. Internal to llconv: nothing here is a stable API.
