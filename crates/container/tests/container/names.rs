use llconv_container::file_names;

#[test]
fn names_cannot_leave_the_folder() {
    let names = file_names(["../../x.bc", "/etc/y", "C:\\z", "..", "-rf", "NUL.o", "a\u{1b}\n\0b", "größe.o"]);
    assert_eq!(names, ["x.bc", "etc_y.bc", "C__z.bc", "module.bc", "rf.bc", "_NUL.o.bc", "a___b.bc", "größe.o.bc"]);
}

#[test]
fn names_differ_even_where_case_is_ignored() {
    assert_eq!(file_names(["a-2", "a", "A.bc", "a", "a-3"]), ["a-2.bc", "a.bc", "A-3.bc", "a-4.bc", "a-3-2.bc"]);
}

#[test]
fn long_names_keep_their_end() {
    let name = &file_names([&*("é".repeat(500) + "end")])[0];
    assert!(name.len() < 255 && name.ends_with("éend.bc"));
}
