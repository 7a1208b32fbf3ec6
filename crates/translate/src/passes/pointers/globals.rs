//! From opaque pointers to typed ones: the types of structs and globals.

use hashbrown::HashMap;
use llconv_ir::{
    Arena, AttributeListId, ConstId, GlobalId, GlobalKind, Layouts, Module, Release, StructBody, Type, TypeId, Value,
};

use super::evidence::gather;
use super::members::Shapes;
use super::pointees::Pointees;
use super::variables::{Bindings, Variable};
use super::{declarations, intrinsic_types, stated};
use crate::build::attribute_types::stated_pointee;
use crate::build::retype::TypeMap;
use crate::{Context, Ops, Refusal};

/// A module's inferred pointees, and what has been given its type so far.
pub(super) struct Typer {
    /// The release whose intrinsics the output has.
    pub(super) target: Release,
    pub(super) pointees: Pointees,
    pub(super) lists: Arena<AttributeListId, AttributeListId>,
    /// The value type that each global had.
    pub(super) opaque_types: Arena<GlobalId, TypeId>,
    /// Each old constant with the type that comes naturally to it.
    pub(super) constants: Arena<ConstId, Option<Value>>,
    /// Each old aggregate with the first type that was asked of it. Few are asked for another.
    pub(super) aggregates: Arena<ConstId, Option<Value>>,
    pub(super) other_aggregates: HashMap<(ConstId, TypeId), Value>,
}

pub(super) fn infer_pointees(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let mut with_funclets = cx.functions_with(Ops::FUNCLET);
    with_funclets.sort_unstable();
    let module = &mut *cx.module;
    let mut declared = match &cx.options.declarations {
        Some(declarations) => declarations::import(module, declarations)?,
        None => Vec::new(),
    };
    declarations::add_known(module, cx.options.consumer(), &mut declared);
    let (mut bindings, layouts) = (Bindings::new(), Layouts::new(&module.data_layout, cx.target));
    let statements = stated::read(module, &mut bindings, layouts.clone());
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
    let variables = gather(module, &mut pointees, &declared, &statements);

    let mut opaque_types = Arena::filled(module.globals.count(), TypeId::VOID);
    module.globals.iter().for_each(|(id, global)| opaque_types[id] = global.value_type);
    let constants = Arena::filled(module.constants.count(), None);
    let mut typer = Typer {
        target: cx.options.intrinsic_release(),
        pointees,
        lists,
        opaque_types,
        aggregates: constants.clone(),
        constants,
        other_aggregates: HashMap::new(),
    };
    module.typed_pointers = true;
    for (id, ty) in structs {
        typer.type_fields(module, id, ty);
    }
    let globals = module.globals.order().to_vec();
    let declared: HashMap<GlobalId, TypeId> = declared.into_iter().collect();
    let mut names = Vec::new();
    for &id in &globals {
        let name = typer.type_global(module, id, variables.globals[id], declared.get(&id).copied());
        names.extend(name.map(|name| (id, name)));
    }
    intrinsic_types::rename_all(module, names);
    let globals = module.globals.order().to_vec();
    for &id in &globals {
        typer.type_operands(module, id);
        typer.type_body(module, id, &variables.insts[id], with_funclets.binary_search(&id).is_ok());
    }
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

impl Typer {
    fn type_fields(&mut self, module: &mut Module, id: TypeId, opaque: Type) {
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

    /// Returns the name that an intrinsic must take.
    fn type_global(
        &mut self,
        module: &mut Module,
        id: GlobalId,
        var: Variable,
        declared: Option<TypeId>,
    ) -> Option<Vec<u8>> {
        let mut mangled = None;
        let run = self.pointees.run(var);
        let mut ty = declared.unwrap_or_else(|| self.pointees.typed(&mut module.types, self.opaque_types[id], run));
        if let Some(function) = module.globals[id].function_mut() {
            function.attributes = self.lists[function.attributes];
            let list = function.attributes;
            ty = with_stated_pointees(module, ty, list);
        }
        match module.globals[id].name() {
            b"llvm.global_ctors" | b"llvm.global_dtors" => ty = constructor_table(module, ty).unwrap_or(ty),
            name if name.starts_with(b"llvm.") => {
                if let Some((name, typed)) = intrinsic_types::declaration(module, id, ty, self.target) {
                    (mangled, ty) = (Some(name), typed);
                }
            }
            _ => {}
        }
        let space = module.types.address_space(module.globals[id].ty).unwrap_or(0);
        (module.globals[id].ty, module.globals[id].value_type) = (module.pointer_to(ty, space), ty);
        mangled
    }

    fn type_operands(&mut self, module: &mut Module, id: GlobalId) {
        let global = &module.globals[id];
        let (old, ty, value_type): (Vec<Value>, _, _) = (global.operands().collect(), global.ty, global.value_type);
        for (position, value) in old.into_iter().enumerate() {
            let wanted = match module.globals[id].kind {
                GlobalKind::Variable(_) => value_type,
                GlobalKind::Alias(_) => ty,
                GlobalKind::Function(_) => self.pointees.plain.get(module.type_of(value)),
                GlobalKind::IFunc(_) => {
                    let space = module.types.address_space(module.type_of(value)).unwrap_or(0);
                    let resolver = module.types.function(ty, &[], false);
                    module.pointer_to(resolver, space)
                }
            };
            let typed = match module.globals[id].kind {
                // Old back ends see through an aliasee's casts, but not through its indices.
                GlobalKind::Alias(_) => {
                    let aliasee = self.constant(module, value);
                    module.cast_pointer(aliasee, wanted)
                }
                _ => self.constant_as(module, value, wanted),
            };
            module.globals[id].operands_mut().skip(position).take(1).for_each(|operand| *operand = typed);
        }
    }

    fn type_metadata(&mut self, module: &mut Module) {
        let old: Vec<Value> = module.metadata.values().collect();
        for value in old {
            self.constant(module, value);
        }
        module.metadata.map_values(|value| value.as_const().and_then(|id| *self.constants.get(id)?).unwrap_or(value));
    }
}

/// A function type whose parameters point to what their attributes say.
pub(super) fn with_stated_pointees(module: &mut Module, function_type: TypeId, list: AttributeListId) -> TypeId {
    let count = module.attributes[list].params.len();
    if (0..count).all(|index| stated_pointee(&module.attributes, list, index).is_none()) {
        return function_type;
    }
    let Some((result, params, vararg)) = module.types.signature(function_type) else { return function_type };
    let mut params = params.to_vec();
    for (index, param) in params.iter_mut().enumerate() {
        *param = stated_type(module, list, index, *param).unwrap_or(*param);
    }
    module.types.function(result, &params, vararg)
}

/// The pointer type `ty` with the pointee that a parameter's attributes state.
pub(super) fn stated_type(module: &mut Module, list: AttributeListId, index: usize, ty: TypeId) -> Option<TypeId> {
    let pointee = stated_pointee(&module.attributes, list, index)?;
    Some(module.pointer_to(pointee, module.types.address_space(ty)?))
}

/// The type of `llvm.global_ctors`, whose second fields must point to functions.
fn constructor_table(module: &mut Module, ty: TypeId) -> Option<TypeId> {
    let Type::Array { element, len } = module.types[ty] else { return None };
    let StructBody { mut fields, .. } = module.types.struct_body(element)?.clone();
    let function = module.types.function(TypeId::VOID, &[], false);
    fields[1] = module.pointer_to(function, module.types.address_space(*fields.get(1)?)?);
    let element = module.types.tuple(&fields);
    Some(module.types.array(element, len))
}
