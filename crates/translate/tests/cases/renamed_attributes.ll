; from 23 to 22, 21, 19, 18, 7, 5
declare void @a() nooutline presplitcoroutine null_pointer_is_valid "frame-pointer"="reserved" "uniform-work-group-size"
declare void @b() "aarch64_new_za" "frame-pointer"="non-leaf-no-reserve" "instrument-function-entry-inlined"="mcount"
declare void @c() "aarch64_preserves_za" "frame-pointer"="none" "instrument-function-entry-inlined"="__cyg_profile_func_enter"
declare void @d() "aarch64_in_za"
