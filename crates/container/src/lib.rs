//! Finds bitcode in the files that carry it. Internal to llconv: nothing here is a stable API.
