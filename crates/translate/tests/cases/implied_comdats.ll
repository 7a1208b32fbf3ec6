; from 3.6 to 3.5, 3.7
$named = comdat largest

@plain = weak global i32 0
@named = linkonce global i32 0
@member = global i32 0, comdat($named)
@hidden = weak hidden global i32 0
@own = weak thread_local global i32 0
@set_elsewhere = weak externally_initialized global i32 0

define weak void @function() {
  ret void
}
