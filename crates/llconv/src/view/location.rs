//! Places in the source, from the debug info of any release.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

use llconv_ir::limits::NESTING;
use llconv_ir::{ConstantKind, Field, GlobalId, KindId, MdId, Module, NodeKind, Op};
use llconv_translate::DebugFields;

use super::{Global, Metadata};
use crate::Contents;

/// A place in the source. It displays as `file:line:column`, without a column of 0.
#[derive(Clone, Copy)]
pub struct Location<'m> {
    module: Contents<'m>,
    line: u32,
    column: u32,
    scope: MdId,
    inlined_at: Option<MdId>,
}

handle!(Location by line, column, scope, inlined_at; debug as to_string);

/// Each global that debug info names, with the node that does. Later releases attach the node instead.
fn descriptions(ir: &Module) -> HashMap<GlobalId, MdId> {
    let described = |id: MdId| {
        let fields = DebugFields::of(ir, id)?;
        let mut value = ir.metadata.value(match fields.kind {
            NodeKind::Subprogram => fields.reference(Field::Function)?,
            NodeKind::GlobalVariable => fields.reference(Field::Variable)?,
            _ => return None,
        })?;
        while let Some(cast) = ir.constants.get(value) {
            let ConstantKind::Expr { op: Op::Cast(_), .. } = cast.kind else { return None };
            value = cast.operands[0];
        }
        Some((value.as_global()?, id))
    };
    ir.metadata.ids().filter_map(described).collect()
}

impl<'m> Location<'m> {
    /// From a location node, or the tuple that stood for one.
    pub(super) fn new(module: Contents<'m>, id: MdId) -> Option<Location<'m>> {
        let (ir, node) = (module.ir, module.ir.metadata.node(id)?);
        let number = |id: MdId| ir.as_u64(ir.metadata.value(id)?);
        let (line, column, scope, inlined_at) = match (node.location(), ir.metadata.elements(id)) {
            (Some(own), _) => (own.position.line(), own.position.column(), own.scope, own.inlined_at),
            (None, &[Some(line), Some(column), Some(scope), site]) => (number(line)?, number(column)?, scope, site),
            _ => return None,
        };
        Some(Location { module, line: line as u32, column: column as u32, scope, inlined_at })
    }

    pub(super) fn of_global(global: Global<'m>) -> Option<Location<'m>> {
        let (module, ir) = (global.module, global.module.ir);
        let attached = global.ir().attachments.iter().find(|attachment| attachment.kind == KindId::DBG);
        let named = || module.origin.view.descriptions.get_or_init(|| descriptions(ir)).get(&global.id).copied();
        // The oldest debug info ties a function to its description only through its instructions.
        let implied = || {
            let mut locations = global.as_function()?.instructions().filter_map(|instruction| instruction.location());
            Some(locations.find(|location| location.inlined_at.is_none())?.subprogram()?.0)
        };
        let mut scope = attached.map(|attachment| attachment.node).or_else(named).or_else(implied)?;
        if ir.metadata.node_kind(scope) == Some(NodeKind::GlobalExpression) {
            scope = DebugFields::of(ir, scope)?.reference(Field::Variable)?;
        }
        let line = DebugFields::of(ir, scope)?.number(Field::Line) as u32;
        Some(Location { module, line, column: 0, scope, inlined_at: None })
    }

    /// From the innermost outwards. Invalid debug info may have a cycle.
    fn scopes(self) -> impl Iterator<Item = (MdId, DebugFields<'m>)> {
        let with_fields = move |id: MdId| Some((id, DebugFields::of(self.module.ir, id)?));
        let outer = move |(_, fields): &(MdId, DebugFields<'m>)| with_fields(fields.reference(Field::Scope)?);
        std::iter::successors(with_fields(self.scope), outer).take(NESTING as usize)
    }

    fn subprogram(self) -> Option<(MdId, DebugFields<'m>)> {
        self.scopes().find(|(_, fields)| fields.kind == NodeKind::Subprogram)
    }

    fn file_and_directory(self) -> (&'m [u8], &'m [u8]) {
        self.scopes().find_map(|(_, fields)| fields.file()).unwrap_or_default()
    }

    /// Counted from 1, or 0 for code that belongs to no line.
    pub fn line(self) -> u32 {
        self.line
    }

    /// Counted from 1, or 0 if it is not known.
    pub fn column(self) -> u32 {
        self.column
    }

    /// The file's path as the compiler was given it. Empty if it is not known.
    pub fn file(self) -> Cow<'m, str> {
        String::from_utf8_lossy(self.file_and_directory().0)
    }

    /// Where a relative [`Location::file`] starts.
    pub fn directory(self) -> Cow<'m, str> {
        String::from_utf8_lossy(self.file_and_directory().1)
    }

    /// The source's name for the function that has this place, which may have been inlined into another.
    pub fn function_name(self) -> Option<Cow<'m, str>> {
        super::name(self.subprogram()?.1.text(Field::Name)?)
    }

    /// The innermost scope. For a global's location, the node that describes the global.
    pub fn scope(self) -> Metadata<'m> {
        Metadata::new(self.module, self.scope)
    }

    /// The call that this place was inlined at.
    pub fn inlined_at(self) -> Option<Location<'m>> {
        Location::new(self.module, self.inlined_at?)
    }
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let column = if self.column == 0 { String::new() } else { format!(":{}", self.column) };
        f.pad(&format!("{}:{}{column}", self.file(), self.line))
    }
}
