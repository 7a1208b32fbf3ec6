; from 22 to 7 nvvm
@maybe = extern_weak global i32
