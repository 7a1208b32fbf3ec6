//! Bitcode to and from a module. Internal to llconv: nothing here is a stable API.
