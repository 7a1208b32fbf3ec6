//! Translation between releases. Internal to llconv: nothing here is a stable API.
