//! Rewrites bodies side by side.
//!
//! Each run of functions gets a fork of the module, which shares all that exists and numbers its additions from the
//! same point as the others. The additions are then merged in order, which gives them the ids that one thread would
//! have given them, and each run's bodies are renumbered to match.

use crate::layered::Share;
use crate::limits::Allowance;
use crate::value::TAG_COUNT;
use crate::{
    AppendOnly, Attribute, AttributeList, AttributeListId, AttributeSetId, Body, CastOp, ConstId, Constant,
    ConstantKind, Global, GlobalId, Id, InstId, Module, Op, Payload, Type, TypeId, Value, ValueKind, parallel,
};

/// A body that is being rewritten, with the instructions that are to be shown.
pub struct Lent<'a> {
    pub function: GlobalId,
    pub body: Box<Body>,
    pub shown: &'a [InstId],
}

/// What was added to a fork, each in the order of its ids there.
struct Additions {
    types: Vec<Type>,
    sets: Vec<Vec<Attribute>>,
    lists: Vec<AttributeList>,
    declarations: Vec<Global>,
    constants: Vec<Constant>,
    allowance: Allowance,
}

/// What stands in the module for each of a fork's ids from `first` on.
#[derive(Clone)]
struct Merged<T> {
    first: usize,
    merged: Vec<T>,
}

impl<T: Copy> Merged<T> {
    fn starting_at(first: usize) -> Merged<T> {
        Merged { first, merged: Vec::new() }
    }

    #[inline]
    fn get<I: Id + Into<T>>(&self, id: I) -> T {
        self.merged.get(id.index().wrapping_sub(self.first)).copied().unwrap_or(id.into())
    }

    fn keeps_ids<I: Id + Into<T>>(&self) -> bool
    where
        T: PartialEq,
    {
        self.merged.iter().zip(self.first..).all(|(&merged, index)| merged == I::new(index).into())
    }
}

#[derive(Clone)]
struct Renumbering {
    types: Merged<TypeId>,
    sets: Merged<AttributeSetId>,
    lists: Merged<AttributeListId>,
    globals: Merged<Value>,
    constants: Merged<Value>,
}

impl Module {
    /// Shows `rewrite` runs of the bodies of these functions, each beside a fork of the module.
    pub fn rewrite_bodies<T: Send>(
        &mut self,
        found: &[(GlobalId, Vec<InstId>)],
        rewrite: impl Fn(&mut AppendOnly, &mut [Lent<'_>]) -> T + Sync,
    ) -> Vec<T> {
        if found.is_empty() {
            return Vec::new();
        }
        let mut bodies: Vec<Lent<'_>> = found
            .iter()
            .filter_map(|(id, shown)| Some(Lent { function: *id, body: self.globals.take_body(*id)?, shown }))
            .collect();
        self.parts().for_each(Share::share);
        let in_run = |run: &mut [Lent<'_>]| {
            let mut fork = AppendOnly(self.fork());
            let result = rewrite(&mut fork, run);
            (result, run.len(), fork.0.into_additions())
        };
        let runs = parallel::map_runs(&mut bodies, |lent| lent.body.size(), in_run);
        self.parts().for_each(Share::reclaim);

        let (unchanged, allowance) = (Renumbering::at_end_of(self), self.allowance);
        let (mut results, mut pending, mut rest) = (Vec::new(), Vec::new(), &mut bodies[..]);
        for (result, count, additions) in runs {
            self.allowance.spend(additions.allowance.spent_since(allowance));
            let (renumbering, run) = (unchanged.clone().merge(self, additions), rest.split_off_mut(..count));
            pending.extend(run.filter(|_| !renumbering.keeps_ids()).map(|run| (run, renumbering)));
            results.push(result);
        }
        parallel::map_runs(
            &mut pending,
            |(run, _)| run.iter().map(|lent| lent.body.size()).sum(),
            |runs| runs.iter_mut().for_each(|(run, ids)| run.iter_mut().for_each(|lent| ids.body(&mut lent.body))),
        );
        bodies.into_iter().for_each(|lent| self.globals.return_body(lent.function, lent.body));
        results
    }

    fn parts(&mut self) -> impl Iterator<Item = &mut dyn Share> {
        let tables = self.types.parts().into_iter().chain(self.constants.parts()).chain(self.attributes.parts());
        tables.chain(self.globals.parts()).chain([&mut self.metadata as &mut dyn Share])
    }

    fn fork(&self) -> Module {
        Module {
            source_filename: None,
            triple: self.triple.clone(),
            data_layout: self.data_layout.clone(),
            asm: Vec::new(),
            dependent_libraries: Vec::new(),
            types: self.types.fork(),
            type_names: Vec::new(),
            constants: self.constants.clone(),
            attributes: self.attributes.clone(),
            metadata: self.metadata.clone(),
            globals: self.globals.fork(),
            comdats: Default::default(),
            bundle_tags: self.bundle_tags.clone(),
            sync_scopes: self.sync_scopes.clone(),
            summary: None,
            ..*self
        }
    }

    fn into_additions(self) -> Additions {
        let (sets, lists) = self.attributes.into_added();
        Additions {
            types: self.types.into_added(),
            sets,
            lists,
            declarations: self.globals.into_added(),
            constants: self.constants.into_added(),
            allowance: self.allowance,
        }
    }
}

impl Renumbering {
    fn at_end_of(module: &Module) -> Renumbering {
        Renumbering {
            types: Merged::starting_at(module.types.count()),
            sets: Merged::starting_at(module.attributes.set_ids().len()),
            lists: Merged::starting_at(module.attributes.list_ids().len()),
            globals: Merged::starting_at(module.globals.count()),
            constants: Merged::starting_at(module.constants.count()),
        }
    }

    /// Each addition refers only to earlier ones of its kind, and to the kinds that are merged before it.
    fn merge(mut self, module: &mut Module, additions: Additions) -> Renumbering {
        for ty in additions.types {
            let merged = module.types.intern(ty.map_children(|child| self.types.get(child)));
            self.types.merged.push(merged);
        }
        for mut set in additions.sets {
            for attribute in &mut set {
                if let Attribute::Known(_, Payload::Type(ty)) = attribute {
                    *ty = self.types.get(*ty);
                }
            }
            self.sets.merged.push(module.attributes.set(set));
        }
        for mut list in additions.lists {
            let sets = list.params.iter_mut().chain([&mut list.function, &mut list.result]);
            sets.for_each(|set| *set = self.sets.get(*set));
            self.lists.merged.push(module.attributes.list(list));
        }
        for global in additions.declarations {
            let (name, function_type) = (global.name(), self.types.get(global.value_type));
            let id = match name.starts_with(b"llvm.") {
                true => module.declare_intrinsic(name, function_type),
                false => module.declare_external(name, function_type),
            };
            // An earlier run may have declared it with another type.
            self.globals.merged.push(module.cast_pointer(id.into(), self.types.get(global.ty)));
        }
        for constant in additions.constants {
            let merged = self.constant(module, constant);
            self.constants.merged.push(merged);
        }
        self
    }

    fn constant(&self, module: &mut Module, mut constant: Constant) -> Value {
        constant.ty = self.types.get(constant.ty);
        constant.operands.iter_mut().for_each(|operand| *operand = self.value(*operand));
        match &mut constant.kind {
            ConstantKind::Expr { op: Op::Cast(CastOp::BitCast), .. }
                if module.types.address_space(constant.ty).is_some() =>
            {
                return module.cast_pointer(constant.operands[0], constant.ty);
            }
            ConstantKind::Expr { op, .. } => self.op(op),
            ConstantKind::InlineAsm(asm) => asm.function_type = self.types.get(asm.function_type),
            _ => {}
        }
        module.constants.intern(constant)
    }

    fn keeps_ids(&self) -> bool {
        self.types.keeps_ids::<TypeId>()
            && self.lists.keeps_ids::<AttributeListId>()
            && self.globals.keeps_ids::<GlobalId>()
            && self.constants.keeps_ids::<ConstId>()
    }

    #[inline]
    fn value(&self, value: Value) -> Value {
        match value.kind() {
            ValueKind::Const(id) => self.constants.get(id),
            ValueKind::Global(id) => self.globals.get(id),
            _ => value,
        }
    }

    #[inline]
    fn op(&self, op: &mut Op) {
        op.explicit_type_mut().into_iter().for_each(|ty| *ty = self.types.get(*ty));
        op.call_mut().into_iter().for_each(|call| call.attributes = self.lists.get(call.attributes));
    }

    fn body(&self, body: &mut Body) {
        body.params.iter_mut().for_each(|param| param.ty = self.types.get(param.ty));
        // Few ids are new, so these are the only branches, and a processor predicts them.
        let mut firsts = [usize::MAX; TAG_COUNT];
        firsts[Value::from(ConstId::new(0)).tag() as usize] = self.constants.first;
        firsts[Value::from(GlobalId::new(0)).tag() as usize] = self.globals.first;
        for operand in body.all_operands_mut().iter_mut().filter(|it| it.payload() >= firsts[it.tag() as usize]) {
            *operand = self.value(*operand);
        }
        let keeps_lists = self.lists.merged.is_empty();
        for inst in body.insts.values_mut() {
            let newest = inst.ty.max(inst.op.explicit_type().unwrap_or_default());
            if newest.index() >= self.types.first || !keeps_lists {
                inst.ty = self.types.get(inst.ty);
                self.op(&mut inst.op);
            }
        }
    }
}
