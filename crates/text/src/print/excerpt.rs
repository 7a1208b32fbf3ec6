//! Prints single parts of a module, with the numbers and names that they have in its whole text.

use std::sync::OnceLock;

use llconv_ir::{Arena, Attribute, GlobalId, InstId, MdId, Module, TypeId, Value};

use super::constants::Typed;
use super::function::{LocalNumbers, Locals};
use super::numbering::UNNUMBERED;
use super::writer::{Context, Tables, Writer};

/// A part of a module.
#[derive(Clone, Copy)]
pub enum Excerpt<'a> {
    Type(TypeId),
    Operand(Value),
    TypedOperand(Value),
    /// An operand where metadata is expected.
    MetadataOperand(Value),
    Number(TypeId, &'a [u64]),
    Attribute(&'a Attribute),
    Global(GlobalId),
    Instruction(InstId),
    /// What follows the `=` of a node.
    Node(MdId),
}

/// What is worked out once for all excerpts of a module. It is of no use once the module changes.
pub struct Excerpts {
    tables: Tables,
    locals: Arena<GlobalId, OnceLock<LocalNumbers>>,
}

impl Excerpts {
    pub fn new(module: &Module) -> Excerpts {
        let (tables, mut walk) = Tables::new(module);
        tables.globals.iter().for_each(|&id| walk.global(id));
        Excerpts { tables, locals: Arena::filled(module.globals.count(), OnceLock::new()) }
    }

    /// `function` is the one that has the excerpt's local values. What is beyond a limit on text is left out.
    pub fn print(&self, module: &Module, function: Option<GlobalId>, excerpt: Excerpt<'_>) -> String {
        let context = Context::new(module, b"", &self.tables);
        let writer = &mut Writer::new(&context, Vec::new());
        if let Some((function, body)) = function.and_then(|id| Some((id, module.globals[id].body()?))) {
            writer.locals = Locals::known(function, body, self.locals[function].get_or_init(|| LocalNumbers::of(body)));
        }
        match excerpt {
            Excerpt::Type(ty) => put!(writer, ty),
            Excerpt::Operand(value) => put!(writer, value),
            Excerpt::TypedOperand(value) => put!(writer, Typed(value)),
            Excerpt::MetadataOperand(value) => writer.metadata_operand(value),
            Excerpt::Number(ty, words) => writer.number(ty, words),
            Excerpt::Attribute(attribute) => writer.attribute(attribute, false),
            Excerpt::Global(id) => writer.global(id),
            Excerpt::Instruction(id) => function
                .and_then(|id| module.globals[id].body())
                .into_iter()
                .for_each(|body| writer.instruction(body, id)),
            Excerpt::Node(id) => match self.tables.numbers.of_nodes[id].get() {
                UNNUMBERED => put!(writer, id),
                _ => module.metadata.node(id).into_iter().for_each(|node| writer.node_contents(node)),
            },
        }
        String::from_utf8_lossy(writer.out.trim_ascii()).into_owned()
    }
}
