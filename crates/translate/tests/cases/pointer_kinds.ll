; from 14 to 17 typed, 12 opaque, 14 opaque, 16 typed
@byte = global i8 0
