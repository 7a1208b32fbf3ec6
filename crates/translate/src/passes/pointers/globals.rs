//! From opaque pointers to typed ones: the types of structs and globals.

use hashbrown::HashMap;
use llconv_ir::{
    AppendOnly, Arena, AttributeListId, ConstId, Global, GlobalId, GlobalKind, Layouts, Lent, Module, Release,
    StructBody, Type, TypeId, Value, parallel,
};

use super::evidence::{Variables, gather};
use super::members::Shapes;
use super::pointees::Pointees;
use super::variables::{Bindings, Variable};
use super::{declarations, intrinsic_types, solver, stated};
use crate::build::attribute_types::stated_pointee;
use crate::build::retype::TypeMap;
use crate::{Context, Ops, Refusal};

/// A module's inferred pointees, and what has been given its type so far.
#[derive(Clone)]
pub(super) struct Typer<'a> {
    /// The release whose intrinsics the output has.
    pub(super) target: Release,
    pub(super) pointees: &'a Pointees,
    pub(super) lists: &'a Arena<AttributeListId, AttributeListId>,
    /// The value type that each global had.
    pub(super) opaque_types: &'a Arena<GlobalId, TypeId>,
    /// Each old constant with the type that comes naturally to it.
    pub(super) constants: Arena<ConstId, Option<Value>>,
    /// Each old aggregate with the first type that was asked of it. Few are asked for another.
    pub(super) aggregates: Arena<ConstId, Option<Value>>,
    pub(super) other_aggregates: HashMap<(ConstId, TypeId), Value>,
    /// The name of each further declaration that calls of an intrinsic need, and that intrinsic.
    pub(super) variants: Vec<(Vec<u8>, GlobalId)>,
}

pub(super) fn infer_pointees(cx: &mut Context<'_>, meanwhile: fn(&mut Context<'_>)) -> Result<(), Refusal> {
    let mut with_funclets = cx.functions_with(Ops::FUNCLET);
    with_funclets.sort_unstable();
    let with_addresses = cx.functions_with(Ops::DEBUG_DECLARE | Ops::DEBUG_ASSIGN);
    let module = &mut *cx.module;
    let mut declared = match &cx.options.declarations {
        Some(declarations) => declarations::import(module, declarations)?,
        None => Vec::new(),
    };
    declarations::add_known(module, cx.options.consumer(), &mut declared);
    let (mut bindings, layouts) = (Bindings::new(), Layouts::new(&module.data_layout, cx.target));
    let statements = stated::read(module, &mut bindings, layouts.clone(), &with_addresses);
    let shapes = if module.data_layout.is_empty() { Shapes::default() } else { Shapes::new(&module.types, layouts) };
    let structs: Vec<(TypeId, Type)> = module.types.ids().filter_map(|id| named_struct(module, id)).collect();
    let plain = TypeMap::new(&mut module.types, |types, id| match types[id] {
        Type::Pointer { pointee: None, space } => Some(types.pointer(Some(TypeId::I8), space)),
        _ => None,
    });
    // Inference still has to see which fields are opaque pointers.
    structs.iter().for_each(|(id, ty)| module.types.define(*id, ty.clone()));
    let lists = plain.attribute_lists(module);
    let mut pointees = Pointees::new(&module.types, plain, &types_in_registers(module), bindings, shapes);
    let (variables, constraints) = gather(module, &mut pointees, &declared, &statements);
    let (mut types, type_count, size) = (module.types.clone(), module.types.count(), module.size());
    let solve = || {
        solver::solve(&types, &mut pointees, constraints);
        pointees.solve_all(&mut types, variables.globals.values());
    };
    parallel::join(size, solve, || meanwhile(cx));
    let module = &mut *cx.module;
    assert_eq!(std::mem::replace(&mut module.types, types).count(), type_count, "a type was added beside the solver");

    let mut opaque_types = Arena::filled(module.globals.count(), TypeId::VOID);
    module.globals.iter().for_each(|(id, global)| opaque_types[id] = global.value_type);
    let constants = Arena::filled(module.constants.count(), None);
    let mut typer = Typer {
        target: cx.options.intrinsic_release(),
        pointees: &pointees,
        lists: &lists,
        opaque_types: &opaque_types,
        aggregates: constants.clone(),
        constants,
        other_aggregates: HashMap::new(),
        variants: Vec::new(),
    };
    module.typed_pointers = true;
    for (id, ty) in structs {
        typer.type_fields(module, id, ty);
    }
    typer.type_globals(module, &variables, &declared.into_iter().collect());
    typer.type_operands(module);
    typer.type_bodies(module, &variables, &with_funclets);
    typer.type_metadata(module);
    Ok(())
}

fn named_struct(module: &Module, id: TypeId) -> Option<(TypeId, Type)> {
    matches!(module.types[id], Type::Named { body: Some(_), .. }).then(|| (id, module.types[id].clone()))
}

fn types_in_registers(module: &Module) -> Arena<TypeId, bool> {
    let unmarked = || Arena::filled(module.types.count(), false);
    let runs = module.map_bodies(module.globals.defined(), |run| {
        let mut marks = unmarked();
        for (_, body) in run {
            body.params.iter().for_each(|param| marks[param.ty] = true);
            body.insts.values().iter().for_each(|inst| marks[inst.ty] = true);
        }
        marks
    });
    let mut marks = unmarked();
    runs.iter()
        .for_each(|run| marks.values_mut().iter_mut().zip(run.values()).for_each(|(mark, other)| *mark |= other));
    marks
}

impl Typer<'_> {
    fn type_fields(&self, module: &mut Module, id: TypeId, opaque: Type) {
        let mut index = 0;
        let typed = opaque.map_children(|field| {
            index += 1;
            let run = if self.pointees.in_types.has_variable(field) {
                self.pointees.in_types.field(id, index - 1)
            } else {
                Variable::BYTES
            };
            self.pointees.typed(&mut module.types, field, run)
        });
        module.types.define(id, typed);
    }

    fn type_globals(&self, module: &mut Module, variables: &Variables, declared: &HashMap<GlobalId, TypeId>) {
        let globals = module.globals.order().to_vec();
        for &id in &globals {
            module.globals[id].function_mut().into_iter().for_each(|it| it.attributes = self.lists[it.attributes]);
        }
        let typed: Vec<_> = module.appending(|module| {
            let typed = |&id| self.value_type(module, id, variables.globals[id], declared.get(&id).copied());
            globals.iter().map(typed).collect()
        });
        let mut names = Vec::new();
        for (id, (ty, name)) in globals.into_iter().zip(typed) {
            let space = module.types.address_space(module.globals[id].ty).unwrap_or(0);
            (module.globals[id].ty, module.globals[id].value_type) = (module.pointer_to(ty, space), ty);
            names.extend(name.map(|name| (id, name)));
        }
        intrinsic_types::rename_all(module, names);
    }

    /// Also returns the name that an intrinsic must take.
    fn value_type(
        &self,
        module: &mut AppendOnly,
        id: GlobalId,
        var: Variable,
        declared: Option<TypeId>,
    ) -> (TypeId, Option<Vec<u8>>) {
        let run = self.pointees.run(var);
        let mut ty = declared.unwrap_or_else(|| self.pointees.typed(module.types_mut(), self.opaque_types[id], run));
        if let Some(list) = module.globals[id].function().map(|function| function.attributes) {
            ty = with_stated_pointees(module, ty, list);
        }
        match module.globals[id].name() {
            b"llvm.global_ctors" | b"llvm.global_dtors" => (constructor_table(module, ty).unwrap_or(ty), None),
            name if name.starts_with(b"llvm.") => intrinsic_types::declaration(module, id, ty, self.target)
                .map_or((ty, None), |(name, typed)| (typed, Some(name))),
            _ => (ty, None),
        }
    }

    fn type_operands(&mut self, module: &mut Module) {
        let operands = |(id, global): (GlobalId, &Global)| global.operands().map(move |value| (id, value));
        let old: Vec<(GlobalId, Value)> = module.globals.iter().flat_map(operands).collect();
        let typed: Vec<_> = module
            .appending(|module| old.into_iter().map(|(id, value)| (id, self.operand(module, id, value))).collect());
        for own in typed.chunk_by(|a, b| a.0 == b.0) {
            module.globals[own[0].0].operands_mut().zip(own).for_each(|(operand, typed)| *operand = typed.1);
        }
    }

    fn operand(&mut self, module: &mut AppendOnly, id: GlobalId, value: Value) -> Value {
        let Global { ty, value_type, .. } = module.globals[id];
        let wanted = match module.globals[id].kind {
            GlobalKind::Variable(_) => value_type,
            GlobalKind::Function(_) => self.pointees.plain.get(module.type_of(value)),
            GlobalKind::IFunc(_) => {
                let space = module.types.address_space(module.type_of(value)).unwrap_or(0);
                let resolver = module.types_mut().function(ty, &[], false);
                module.pointer_to(resolver, space)
            }
            // Old back ends see through an aliasee's casts, but not through its indices.
            GlobalKind::Alias(_) => {
                let aliasee = self.constant(module, value);
                return module.cast_pointer(aliasee, ty);
            }
        };
        self.constant_as(module, value, wanted)
    }

    /// `with_funclets` is sorted.
    fn type_bodies(&self, module: &mut Module, variables: &Variables, with_funclets: &[GlobalId]) {
        let functions: Vec<_> = module.globals.defined().iter().map(|&id| (id, Vec::new())).collect();
        let runs = module.rewrite_bodies(&functions, |module, run| {
            let mut typer = self.clone();
            for Lent { function, body, .. } in run {
                let has_funclets = with_funclets.binary_search(function).is_ok();
                typer.type_body(module, *function, body, &variables.insts[*function], has_funclets);
            }
            typer.variants
        });
        for (name, intrinsic) in runs.into_iter().flatten() {
            let kind = module.globals[intrinsic].kind.clone();
            module.globals.find(&name).into_iter().for_each(|variant| module.globals[variant].kind = kind.clone());
        }
    }

    fn type_metadata(&mut self, module: &mut Module) {
        let old: Vec<Value> = module.metadata.values().collect();
        module.appending(|module| old.into_iter().for_each(|value| _ = self.constant(module, value)));
        module.metadata.map_values(|value| value.as_const().and_then(|id| *self.constants.get(id)?).unwrap_or(value));
    }
}

/// A function type whose parameters point to what their attributes say.
pub(super) fn with_stated_pointees(module: &mut AppendOnly, function_type: TypeId, list: AttributeListId) -> TypeId {
    let count = module.attributes[list].params.len();
    if (0..count).all(|index| stated_pointee(&module.attributes, list, index).is_none()) {
        return function_type;
    }
    let Some((result, params, vararg)) = module.types.signature(function_type) else { return function_type };
    let mut params = params.to_vec();
    for (index, param) in params.iter_mut().enumerate() {
        *param = stated_type(module, list, index, *param).unwrap_or(*param);
    }
    module.types_mut().function(result, &params, vararg)
}

/// The pointer type `ty` with the pointee that a parameter's attributes state.
pub(super) fn stated_type(module: &mut AppendOnly, list: AttributeListId, index: usize, ty: TypeId) -> Option<TypeId> {
    let pointee = stated_pointee(&module.attributes, list, index)?;
    module.types.address_space(ty).map(|space| module.pointer_to(pointee, space))
}

/// The type of `llvm.global_ctors`, whose second fields must point to functions.
fn constructor_table(module: &mut AppendOnly, ty: TypeId) -> Option<TypeId> {
    let Type::Array { element, len } = module.types[ty] else { return None };
    let StructBody { mut fields, .. } = module.types.struct_body(element)?.clone();
    let function = module.types_mut().function(TypeId::VOID, &[], false);
    let space = module.types.address_space(*fields.get(1)?)?;
    fields[1] = module.pointer_to(function, space);
    let element = module.types_mut().tuple(&fields);
    Some(module.types_mut().array(element, len))
}
