//! The locations in functions, and the calls that say where variables are.
//!
//! Today each location must lead, through the sites where it was inlined, to its function's own subprogram.
//! One that leads elsewhere is taken to be inlined at line 0, which keeps its line and its variables.

use hashbrown::{HashMap, HashSet};
use llconv_ir::dwarf::{flag, op, tag};
use llconv_ir::{
    Body, DebugRecord, Draft, Field, GlobalId, InstId, Location, MdId, Module, NodeKind, Op, Position, TypeId, Value,
    ValueKind, limits,
};

use super::super::super::LOCATION;
use super::super::retain_with;
use super::Upgrader;
use crate::Log;
use crate::build::module_flags::integer;
use crate::context::INSTRUCTION_BYTES;
use crate::facts::descriptors::{INDIRECT_VARIABLE, LAST_LINE};

pub(super) struct Function {
    pub(super) global: GlobalId,
    pub(super) subprogram: MdId,
}

/// An old location, whose links are old too.
#[derive(Clone, Copy)]
struct Place {
    line: u64,
    column: u64,
    scope: Option<MdId>,
    inlined_at: Option<MdId>,
}

fn place(module: &Module, id: Option<MdId>) -> Option<Place> {
    let node = module.metadata.node(id?)?;
    let (line, column, scope, inlined_at) = match (node.kind, node.references) {
        (NodeKind::Location, &[scope, site]) => (node.number(Field::Line), node.number(Field::Column), scope, site),
        (_, &[line, column, scope, site]) => (integer(module, line)?, integer(module, column)?, scope, site),
        _ => return None,
    };
    Some(Place { line, column: if column <= u16::MAX.into() { column } else { 0 }, scope, inlined_at })
}

/// A location, then each site where it was inlined.
fn places(module: &Module, first: Option<MdId>) -> impl Iterator<Item = (MdId, Place)> {
    let with_id = |id: Option<MdId>| id.zip(place(module, id));
    std::iter::successors(with_id(first), move |inner| with_id(inner.1.inlined_at)).take(limits::NESTING as usize)
}

/// What is known within one function.
struct Within {
    subprogram: MdId,
    /// The node for each old location.
    locations: HashMap<MdId, MdId>,
    /// Where each subprogram was last seen to be inlined, as an old location.
    sites: HashMap<MdId, MdId>,
}

impl Upgrader<'_> {
    /// Returns the functions that have a subprogram now.
    pub(super) fn upgrade_bodies(&mut self, intrinsics: &HashSet<GlobalId>, log: &mut Log) -> Vec<Function> {
        let functions = self.find_subprograms(intrinsics);
        let described: HashSet<GlobalId> = functions.iter().map(|function| function.global).collect();
        for function in &functions {
            let mut within =
                Within { subprogram: function.subprogram, locations: HashMap::new(), sites: HashMap::new() };
            let lost = retain_with(
                self,
                |it| it.module,
                function.global,
                |it, body, id| {
                    let callee = callee(body, id);
                    if callee.is_some_and(|callee| intrinsics.contains(&callee)) && body[id].ty == TypeId::VOID {
                        return it.record(body, id, &mut within).is_some();
                    }
                    // A call that may be inlined must have a location.
                    let is_required = callee.is_some_and(|callee| described.contains(&callee));
                    let location = it.location(body[id].location, &mut within);
                    body[id].location = location.or_else(|| is_required.then(|| it.line_zero(&within)));
                    true
                },
            );
            log.report_many(&LOCATION, "variable location", lost, Some(function.global));
        }
        functions
    }

    /// The function that a subprogram names. In 2.7 only the names tell.
    fn function_of(&self, subprogram: MdId) -> Option<GlobalId> {
        let (module, descriptor) = (&*self.module, self.descriptor(subprogram)?);
        let named = descriptor.reference(Field::Function).and_then(|id| module.metadata.value(id)?.as_global());
        let name = descriptor.reference(Field::LinkageName).or(descriptor.reference(Field::Name));
        let function = named.or_else(|| module.globals.find(module.metadata.string(name?)?))?;
        module.globals[function].body().map(|_| function)
    }

    fn find_subprograms(&mut self, intrinsics: &HashSet<GlobalId>) -> Vec<Function> {
        let names_function =
            |&old: &MdId| self.descriptor(old).is_some_and(|it| it.reference(Field::Function).is_some());
        let claims = self.descriptors.ids().filter(names_function);
        let claimants: HashMap<GlobalId, MdId> = claims.filter_map(|old| Some((self.function_of(old)?, old))).collect();
        let (mut functions, mut adopted) = (Vec::new(), HashSet::new());
        for global in self.module.defined_functions() {
            let Some(body) = self.module.globals[global].body() else { continue };
            let (mut outermost, mut has_any) = (Vec::new(), false);
            for id in body.instructions() {
                has_any |= body[id].location.is_some() || callee(body, id).is_some_and(|it| intrinsics.contains(&it));
                let last = places(self.module, body[id].location).last();
                outermost.extend(last.and_then(|last| self.subprogram_of(last.1.scope)));
            }
            outermost.dedup();
            let own = outermost.iter().copied().find(|&old| self.function_of(old) == Some(global));
            // A function that was renamed or rebuilt is no longer named by its subprogram.
            let own = own.or(claimants.get(&global).copied()).or_else(|| match outermost[..] {
                [only] if self.function_of(only).is_none() && adopted.insert(only) => Some(only),
                _ => None,
            });
            let subprogram = self.local_scope(own).map(|scope| scope.1);
            let subprogram = subprogram.or_else(|| has_any.then(|| self.artificial_subprogram(global)));
            functions.extend(subprogram.map(|subprogram| Function { global, subprogram }));
        }
        functions
    }

    fn artificial_subprogram(&mut self, function: GlobalId) -> MdId {
        let (mut draft, name) = (Draft::new(NodeKind::Subprogram), self.module.globals[function].name().to_vec());
        draft.distinct = true;
        draft
            .set_reference(Field::Name, (!name.is_empty()).then(|| self.module.metadata.add_string(&name)))
            .set_reference(Field::File, Some(self.unit_file(self.units[0])))
            .set_reference(Field::Type, Some(self.signature(None)))
            .set_number(Field::IsDefinition, 1)
            .set_number(Field::Flags, flag::Artificial);
        self.module.metadata.add_node(&draft)
    }

    fn line_zero(&mut self, within: &Within) -> MdId {
        let position = Position::new(0, 0, false, 0);
        self.module.metadata.add_location(&Location {
            scope: within.subprogram,
            inlined_at: None,
            position,
            atom_group: 0,
        })
    }

    /// `site` is a node already.
    fn add_location(&mut self, place: Place, site: Option<MdId>, within: &mut Within) -> MdId {
        let (scope, subprogram) = self.local_scope(place.scope).unwrap_or((within.subprogram, within.subprogram));
        within.sites.extend(place.inlined_at.filter(|_| site.is_some()).map(|site| (subprogram, site)));
        let inlined_at = site.or_else(|| (subprogram != within.subprogram).then(|| self.line_zero(within)));
        self.module.allowance.spend(INSTRUCTION_BYTES);
        let position = Position::new(place.line, place.column, false, 0);
        self.module.metadata.add_location(&Location { scope, inlined_at, position, atom_group: 0 })
    }

    fn location(&mut self, old: Option<MdId>, within: &mut Within) -> Option<MdId> {
        let is_new =
            |link: &(MdId, Place)| !within.locations.contains_key(&link.0) && !self.module.allowance.is_exceeded();
        let chain: Vec<(MdId, Place)> = places(self.module, old).take_while(is_new).collect();
        for (id, place) in chain.into_iter().rev() {
            // Sites may run in a circle.
            if within.locations.contains_key(&id) {
                continue;
            }
            let site = place.inlined_at.and_then(|site| within.locations.get(&site).copied());
            let node = self.add_location(place, site, within);
            within.locations.insert(id, node);
        }
        within.locations.get(&old?).copied()
    }

    /// None if the call says nothing that a record can.
    fn record(&mut self, body: &mut Body, id: InstId, within: &mut Within) -> Option<()> {
        let (&callee, arguments) = body.operands(id).split_first()?;
        let (kind, value, rest) = match (self.module.globals[callee.as_global()?].name(), arguments) {
            (b"llvm.dbg.declare", &[address, ref rest @ ..]) => (DebugRecord::Declare, address, rest),
            (b"llvm.dbg.value", &[value, offset, ref rest @ ..]) if self.module.is_zero(offset) => {
                (DebugRecord::Value, value, rest)
            }
            _ => return None,
        };
        let old = rest.first()?.as_metadata()?;
        let (variable, descriptor) = (self.variable(old)?, self.descriptor(old)?);
        let value = self.located_value(value, kind);
        let expression = rest.get(1).and_then(|expression| self.descriptor(expression.as_metadata()?));
        let mut operations = expression.unwrap_or(descriptor).operations.clone();
        let is_indirect = descriptor.number(Field::Flags) & INDIRECT_VARIABLE != 0;
        if is_indirect && operations.is_empty() && matches!(value.kind(), ValueKind::Param(_)) {
            operations.push(op::deref);
        }
        let operations = self.valid_operations(operations, descriptor.reference(Field::Type))?;

        // The call's own location may be missing, or in another function than the variable.
        let (scope, line) = (descriptor.reference(Field::Scope), descriptor.number(Field::Line));
        let own = place(self.module, body[id].location)
            .filter(|it| self.subprogram_of(it.scope) == self.subprogram_of(scope));
        let line = line & LAST_LINE;
        let mut place = own.unwrap_or(Place { line, column: 0, scope, inlined_at: None });
        let is_foreign = variable.subprogram != within.subprogram;
        let last_site = within.sites.get(&variable.subprogram).copied().filter(|_| is_foreign);
        place.inlined_at = descriptor.reference(Field::InlinedAt).or(place.inlined_at).or(last_site);
        let site = self.location(place.inlined_at, within);
        body[id].location = Some(self.add_location(place, site, within));
        body[id].op = Op::Debug(kind);
        body.set_operands(id, &[value, variable.node.into(), self.module.metadata.add_expression(&operations).into()]);
        body.set_attachments(id, &[]);
        Some(())
    }

    /// A constant was within a tuple, and a value that is gone left an empty one.
    fn located_value(&mut self, value: Value, kind: DebugRecord) -> Value {
        let metadata = &self.module.metadata;
        let known = match value.kind() {
            ValueKind::Metadata(id) => metadata.elements(id).first().and_then(|&first| metadata.value(first?)),
            ValueKind::Inst(_) | ValueKind::Param(_) | ValueKind::Const(_) | ValueKind::Global(_) => Some(value),
            _ => None,
        };
        known.unwrap_or_else(|| {
            let ty = if kind == DebugRecord::Declare { self.module.pointer_to(TypeId::I8, 0) } else { TypeId::I32 };
            self.module.undef(ty)
        })
    }

    /// A piece must be a proper part of its variable.
    fn valid_operations(&self, mut operations: Vec<u64>, ty: Option<MdId>) -> Option<Vec<u64>> {
        let mut rest = &operations[..];
        while let [op::deref, after @ ..] | [op::plus, _, after @ ..] = rest {
            rest = after;
        }
        let computation = operations.len() - rest.len();
        match *rest {
            [] => {}
            [op::bit_piece, offset, size] if size != 0 => {
                let types = std::iter::successors(self.resolve(ty), |ty| self.resolve(ty.1.reference(Field::BaseType)));
                let mut types = types.take(limits::NESTING as usize).map(|ty| ty.1);
                let sized = types.find(|ty| ty.number(Field::Size) != 0 || ty.tag == tag::array_type);
                match sized.map(|ty| ty.number(Field::Size)).filter(|&whole| whole != 0) {
                    Some(whole) if offset.checked_add(size)? > whole => return None,
                    Some(whole) if size == whole => operations.truncate(computation),
                    _ => {}
                }
            }
            _ => return None,
        }
        // In the expressions of 3.7, a leading `DW_OP_deref` applies last.
        if computation > 1 && operations[0] == op::deref {
            operations.splice(..0, [op::plus, 0]);
        }
        Some(operations)
    }
}

fn callee(body: &Body, id: InstId) -> Option<GlobalId> {
    body[id].op.call().and_then(|_| body.operands(id)[0].as_global())
}
