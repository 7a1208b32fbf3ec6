//! Keeps every offset in memory where a new data layout would move it.
//!
//! Values keep their types. Only what describes memory gets a padded one: globals, `alloca`, `getelementptr`, `byval`.

mod instructions;

use hashbrown::HashSet;
use llconv_ir::{
    AppendOnly, Attribute, AttributeKind, AttributeListId, Body, ConstantKind, GlobalId, IdMap, IdSet, InstId, Module,
    Op, Payload, Place, StructBody, Type, TypeId, Types, Value,
};

use super::data_layout::{PADDED, UNPADDED};
use crate::build::alignment::{Change, implied_for};
use crate::build::members::is_aggregate;
use crate::build::opaque_pointers::forget_pointees;
use crate::{Context, Ops, Refusal};

/// A type that has under the new layout the size and offsets that another had under the old.
#[derive(Clone)]
struct Padded {
    ty: TypeId,
    /// For a struct, where each field went.
    fields: Box<[u32]>,
}

#[derive(Clone)]
struct Padder {
    change: Change,
    moved: IdMap<TypeId, bool>,
    padded: IdMap<TypeId, Padded>,
    initializers: IdMap<Value, Value>,
    /// Those of all structs.
    names: HashSet<Box<[u8]>>,
}

/// Returns whether anything needed padding.
pub(super) fn keep_offsets(cx: &mut Context<'_>, mut change: Change) -> Result<bool, Refusal> {
    if !change.may_move(&cx.module.types) {
        return Ok(false);
    }
    let mut padder = Padder {
        change,
        moved: IdMap::default(),
        padded: IdMap::default(),
        initializers: IdMap::default(),
        names: HashSet::new(),
    };
    if !cx.module.types.ids().any(|id| padder.moves(&cx.module.types, id)) || !padder.describes_moved_memory(cx.module)
    {
        return Ok(false);
    }
    cx.log.applied(&PADDED);
    forget_pointees(cx);
    padder.pad_named_structs(&mut cx.module.types);
    cx.module.rebuild_constants(Value::from, |module, _, mut constant| {
        if let ConstantKind::Expr { op: Op::Gep { source }, .. } = &mut constant.kind {
            module.appending(|module| padder.pad_indices(module, source, &mut constant.operands));
        }
        module.constants.intern(constant)
    });
    for id in cx.module.globals.order().to_vec() {
        padder.pad_global(cx.module, id).ok_or_else(|| unkept().within(cx.module, id))?;
    }
    let ops = Ops::GEP | Ops::ALLOCA | Ops::LOAD | Ops::STORE | Ops::ANY_CALL;
    cx.rewrite_with(ops, padder, |padder, b, _, id| padder.pad_instruction(b, id).ok_or_else(unkept))?;
    Ok(true)
}

fn unkept() -> Refusal {
    UNPADDED.refuse_anywhere("a value whose place in memory the target's data layout would change")
}

impl Change {
    /// Aggregates take their layout from their members, so mostly none needs a look.
    fn may_move(&mut self, types: &Types) -> bool {
        let Change { old, new } = self;
        let mut others = types.ids().filter(|&id| !is_aggregate(types, id));
        old.data_layout.aggregate_align() != new.data_layout.aggregate_align()
            || others.any(|id| old.of(types, id) != new.of(types, id))
    }
}

impl Padder {
    fn moves(&mut self, types: &Types, ty: TypeId) -> bool {
        if let Some(&known) = self.moved.get(&ty) {
            return known;
        }
        let moves = self.change.both(types, ty).is_some_and(|(old, new)| {
            old.size != new.size
                || self.change.old.field_offsets(types, ty) != self.change.new.field_offsets(types, ty)
                || (is_aggregate(types, ty) && types[ty].children().any(|member| self.moves(types, member)))
        });
        self.moved.insert(ty, moves);
        moves
    }

    /// A lone number or vector has no offsets to keep.
    fn moves_within(&mut self, types: &Types, ty: TypeId) -> bool {
        is_aggregate(types, ty) && self.moves(types, ty)
    }

    fn describes_moved_memory(&mut self, module: &Module) -> bool {
        let types = &module.types;
        if types.ids().any(|id| self.moves_within(types, id)) {
            return true;
        }
        // What is left are numbers and vectors whose size changes.
        let resized: IdSet<TypeId> = types.ids().filter(|&id| self.moves(types, id)).collect();
        let steps = |op: &Op| matches!(op, Op::Gep { source } if resized.contains(source));
        let in_body = |body: &Body, id: InstId| match body[id].op {
            Op::Alloca { allocated, .. } => {
                resized.contains(&allocated) && module.as_u64(body.operands(id)[0]) != Some(1)
            }
            ref op => steps(op),
        };
        let in_run =
            |run: &[(GlobalId, &Body)]| run.iter().any(|(_, body)| body.insts.ids().any(|id| in_body(body, id)));
        module
            .constants
            .ids()
            .any(|id| matches!(&module.constants[id].kind, ConstantKind::Expr { op, .. } if steps(op)))
            || module.map_bodies(module.globals.defined(), in_run).contains(&true)
    }

    /// Before bodies are rewritten, since each thread would make a struct of its own.
    fn pad_named_structs(&mut self, types: &mut Types) {
        let name = |id: TypeId| if let Type::Named { name, .. } = &types[id] { Some((id, name.clone())) } else { None };
        let structs: Vec<TypeId>;
        (structs, self.names) = types.ids().filter_map(name).unzip();
        structs.into_iter().for_each(|id| _ = self.pad(types, id));
        self.names = HashSet::new();
    }

    fn pad(&mut self, types: &mut Types, ty: TypeId) -> TypeId {
        let Some((old, new)) = self.change.both(types, ty).filter(|_| self.moves(types, ty)) else { return ty };
        if let Some(known) = self.padded.get(&ty) {
            return known.ty;
        }
        let padded = match types[ty] {
            Type::Array { element, len } => {
                let element = self.pad(types, element);
                Padded { ty: types.array(element, len), fields: Box::default() }
            }
            _ if is_aggregate(types, ty) => self.pad_struct(types, ty, old.size),
            _ if new.size > old.size => Padded { ty: types.array(TypeId::I8, old.size), fields: Box::default() },
            _ => {
                let fields = [ty, types.array(TypeId::I8, old.size - new.size)].into();
                Padded { ty: types.intern(Type::Struct(StructBody { fields, packed: true })), fields: Box::default() }
            }
        };
        self.padded.entry(ty).or_insert(padded).ty
    }

    fn pad_struct(&mut self, types: &mut Types, ty: TypeId, size: u64) -> Padded {
        let offsets = self.change.old.field_offsets(types, ty).unwrap_or_default();
        let members: Vec<TypeId> = types[ty].children().collect();
        let (mut fields, mut positions, mut end) = (Vec::new(), Vec::new(), 0);
        for (member, offset) in members.into_iter().zip(offsets) {
            fields.extend((offset > end).then(|| types.array(TypeId::I8, offset - end)));
            positions.push(fields.len() as u32);
            fields.push(self.pad(types, member));
            end = offset + self.change.old.of(types, member).map_or(0, |layout| layout.size);
        }
        fields.extend((size > end).then(|| types.array(TypeId::I8, size - end)));
        let body = StructBody { fields: fields.into(), packed: true };
        let padded = match &types[ty] {
            // Text would spell a literal type out at each use.
            Type::Named { name, .. } => {
                let mut name = name.clone();
                while !name.is_empty() && !self.names.insert(name.clone()) {
                    name = [&name, &b".padded"[..]].concat().into();
                }
                Type::Named { name, body: Some(body) }
            }
            _ => Type::Struct(body),
        };
        Padded { ty: types.intern(padded), fields: positions.into() }
    }

    fn pad_indices(&mut self, module: &mut AppendOnly, source: &mut TypeId, operands: &mut [Value]) {
        let mut ty = *source;
        *source = self.pad(module.types_mut(), ty);
        for index in operands.iter_mut().skip(2) {
            let position = module.as_u64(*index).unwrap_or(0);
            let Some(member) = module.types.member(ty, position) else { return };
            if let Some(&moved) = self.padded.get(&ty).and_then(|padded| padded.fields.get(position as usize)) {
                *index = module.int(module.type_of(*index), moved.into());
            }
            ty = member;
        }
    }

    fn pad_global(&mut self, module: &mut Module, id: GlobalId) -> Option<()> {
        let ty = module.globals[id].value_type;
        if let Some(list) = module.globals[id].function().map(|function| function.attributes) {
            module.globals[id].function_mut()?.attributes =
                module.appending(|module| self.pad_attributes(module, list));
        }
        if !self.moves_within(&module.types, ty) || module.globals[id].variable().is_none() {
            return Some(());
        }
        if let Some(initializer) = module.globals[id].variable()?.initializer {
            module.globals[id].variable_mut()?.initializer = Some(self.pad_constant(module, initializer)?);
        }
        let global = &mut module.globals[id];
        global.align = global.align.or(self.change.old.of(&module.types, ty).map(|layout| implied_for(global, layout)));
        global.value_type = self.pad(&mut module.types, ty);
        Some(())
    }

    fn pad_constant(&mut self, module: &mut Module, value: Value) -> Option<Value> {
        let ty = module.type_of(value);
        let padded = self.pad(&mut module.types, ty);
        if let Some(&known) = (padded == ty).then_some(&value).or(self.initializers.get(&value)) {
            return Some(known);
        }
        let kind = module.constants.get(value)?.kind.clone();
        if matches!(kind, ConstantKind::Null | ConstantKind::Undef | ConstantKind::Poison) {
            return Some(module.constants.leaf(padded, kind));
        }
        let count = module.types.member_count(padded)?;
        let mut members: Vec<Value> =
            (0..count).map(|index| Some(module.zero(module.types.member(padded, index)?))).collect::<Option<_>>()?;
        if is_aggregate(&module.types, ty) {
            for index in 0..module.types.member_count(ty)? {
                let position = self.padded[&ty].fields.get(index as usize).map_or(index, |&moved| moved.into());
                let member = module.member(value, index)?;
                members[position as usize] = self.pad_constant(module, member)?;
            }
        } else if module.types.struct_body(padded).is_some() {
            members[0] = value;
        } else {
            let (ConstantKind::WideBits(words), false) = (kind, self.change.old.data_layout.big_endian) else {
                return None;
            };
            let bytes = words.iter().flat_map(|word| word.to_le_bytes());
            members.iter_mut().zip(bytes).for_each(|(member, byte)| *member = module.int(TypeId::I8, byte.into()));
        }
        let result = module.aggregate(padded, &members);
        self.initializers.insert(value, result);
        Some(result)
    }

    fn pad_attributes(&mut self, module: &mut AppendOnly, list: AttributeListId) -> AttributeListId {
        let mut edits = Vec::new();
        for place in (0..module.attributes[list].params.len()).map(Place::Param) {
            let set = &module.attributes[module.attributes[list].get(place)];
            let Some((kind, ty)) = set.iter().find_map(|attribute| match *attribute {
                Attribute::Known(kind, Payload::Type(ty)) if self.moves_within(&module.types, ty) => Some((kind, ty)),
                _ => None,
            }) else {
                continue;
            };
            let align = self.change.old.of(&module.types, ty).filter(|_| kind == AttributeKind::ByVal);
            let padded = self.pad(module.types_mut(), ty);
            edits.push((place, move |set: &mut Vec<Attribute>| {
                // A later attribute of one kind wins, so a stated alignment stays.
                set.splice(
                    ..0,
                    align.map(|old| Attribute::Known(AttributeKind::Align, Payload::Int(old.align.bytes()))),
                );
                set.push(Attribute::Known(kind, Payload::Type(padded)));
            }));
        }
        module.attributes_mut().edit_each(list, edits)
    }
}
