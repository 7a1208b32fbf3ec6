//! The shortcuts in a module's tables give what the plain way would.

use std::collections::HashSet;

use llconv_ir::{BinaryOp, Body, Definition, Draft, Field, Flags, Module, NodeKind, Op, Release, TypeId, Value};

#[test]
fn constants_are_equal_only_if_their_contents_are_whatever_operands_they_share() {
    let mut module = Module::new(Release::LATEST);
    let all_sums = |module: &mut Module| -> Vec<Value> {
        let numbers: Vec<Value> = (0..40).map(|number| module.int(TypeId::I32, number)).collect();
        let pairs = numbers.iter().flat_map(|&left| numbers.iter().map(move |&right| [left, right]));
        pairs.map(|pair| module.constants.expr(Op::Binary(BinaryOp::Add), Flags::NONE, TypeId::I32, &pair)).collect()
    };
    let first = all_sums(&mut module);
    assert_eq!(first.iter().collect::<HashSet<_>>().len(), 40 * 40);
    assert_eq!(all_sums(&mut module), first);
}

#[test]
fn an_edited_location_equals_one_that_was_made_so() {
    let mut module = Module::new(Release::LATEST);
    let (metadata, mut draft) = (&mut module.metadata, Draft::new(NodeKind::Location));
    let scope = metadata.add_tuple(&[]);
    let id = metadata.add_node(draft.set_reference(Field::Scope, Some(scope)).set_number(Field::Line, 3));
    for (field, number) in [(Field::AtomGroup, 9), (Field::Line, 0), (Field::AtomGroup, 0), (Field::Column, 4)] {
        metadata.set_number(id, field, number);
        assert_eq!(metadata.node(id), Some(draft.set_number(field, number).node()), "{field:?}");
    }
    let column = NodeKind::Location.slot(Field::Column);
    assert_eq!([metadata.clear(id, column), metadata.clear(id, column)], [true, false]);
}

#[test]
fn nodes_of_a_kind_and_wrapped_values_are_found_wherever_they_lie() {
    let (mut module, mut expressions, mut values) = (Module::new(Release::LATEST), Vec::new(), Vec::new());
    for position in 0..300 {
        match position {
            0 | 31 | 32 | 100..=170 | 299 => expressions.push(module.metadata.add_expression(&[])),
            1 | 63 | 256 => {
                values.push(module.int(TypeId::I32, position));
                module.metadata.wrap(*values.last().unwrap());
            }
            _ => _ = module.metadata.add_tuple(&[]),
        }
    }
    assert_eq!(module.metadata.ids_of(NodeKind::Expression).collect::<Vec<_>>(), expressions);
    assert_eq!(module.metadata.values().collect::<Vec<_>>(), values);
}

#[test]
fn one_constant_of_very_many_is_replaced_alone() {
    let (mut module, mut body) = (Module::new(Release::LATEST), Body::default());
    let mut numbers: Vec<Value> = (0..10_000).map(|number| module.int(TypeId::I32, number)).collect();
    body.create(Op::Phi, TypeId::I32, &numbers);
    let ty = module.types.function(TypeId::VOID, &[], false);
    let (function, old, new) = (module.declare_function(b"f", ty), numbers[5000], numbers[0]);
    module.globals[function].function_mut().unwrap().definition = Definition::Present(Box::new(body));
    module.replace_uses(|value| if value == old { new } else { value });
    numbers[5000] = new;
    assert_eq!(module.globals[function].body().unwrap().all_operands(), numbers);
}

#[test]
fn the_defined_functions_follow_each_change() {
    let mut module = Module::new(Release::LATEST);
    let ty = module.types.function(TypeId::VOID, &[], false);
    let [f, g] = [b"f", b"g"].map(|name| module.declare_function(name, ty));
    for (id, before) in [(g, &[][..]), (f, &[g])] {
        assert_eq!(module.globals.defined(), before);
        module.globals[id].function_mut().unwrap().definition = Definition::Present(Box::default());
    }
    assert_eq!(module.globals.defined(), [f, g]);
    module.globals.order_mut().reverse();
    assert_eq!(module.globals.defined(), [g, f]);
    module.globals.remove(&[g]);
    assert_eq!(module.globals.defined(), [f]);
    let version = module.globals.version();
    module.edit_body(f, |_, body| body.create(Op::Unreachable, TypeId::VOID, &[]));
    assert_ne!(module.globals.version(), version);
}
