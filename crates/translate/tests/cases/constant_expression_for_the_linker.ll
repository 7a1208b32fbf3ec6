; from 14 to 18, 19
@weak = extern_weak global i32
@is_missing = global i1 icmp eq (i32* @weak, i32* null)
