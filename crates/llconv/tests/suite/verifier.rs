//! Invalid modules are rejected at the line that is at fault.

use llconv::{ErrorKind, Module, Position};

use crate::common::{invalid_modules, release};

#[test]
fn each_invalid_module_gets_a_located_message() {
    let cases = invalid_modules();
    assert!(cases.len() >= 40);
    for (words, text) in cases {
        let error = Module::read_as(text.as_bytes(), Some(release("22"))).expect_err(&text);
        let marked = 1 + text.lines().position(|line| line.ends_with("; <-")).unwrap();
        assert_eq!(error.kind(), ErrorKind::Input);
        assert!(error.message().contains(&words), "{error}\n{text}");
        assert!(matches!(error.position(), Some(Position::Text { line, .. }) if line == marked), "{error}\n{text}");
    }
}

#[test]
fn unreachable_code_may_use_values_in_any_order() {
    let text =
        b"define void @f() {\n  ret void\ndead:\n  %a = add i32 %b, 1\n  %b = add i32 %a, 1\n  br label %dead\n}";
    assert_eq!(Module::read(text).unwrap().verify(), Ok(()));
}

/// A value of one block may be used in another exactly if no path to that other avoids the first.
#[test]
fn dominance_agrees_with_reachability_in_random_graphs() {
    let mut dice = fastrand::Rng::with_seed(1);
    let mut outcomes = [0, 0];
    for _ in 0..2000 {
        let count = dice.usize(3..12);
        let edges: Vec<[usize; 2]> = (0..count).map(|_| [dice.usize(1..count), dice.usize(1..count)]).collect();
        let (defining, using) = (dice.usize(1..count), dice.usize(1..count));
        let (mut reached, mut pending) = (vec![false; count], vec![0]);
        while let Some(block) = pending.pop() {
            if block != defining && !std::mem::replace(&mut reached[block], true) {
                pending.extend(edges[block]);
            }
        }
        let block = |(index, [left, right]): (usize, &[usize; 2])| {
            let definition = if index == defining { "%v = add i32 %x, 1" } else { "" };
            let usage = if index == using { "%u = add i32 %v, 1" } else { "" };
            format!("b{index}:\n{definition}\n{usage}\nbr i1 %c, label %b{left}, label %b{right}\n")
        };
        let text =
            format!("define void @f(i1 %c, i32 %x) {{\n{}}}", edges.iter().enumerate().map(block).collect::<String>());
        assert_eq!(Module::read_as(text.as_bytes(), Some(release("22"))).is_err(), reached[using], "{text}");
        outcomes[usize::from(reached[using])] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 100));
}
