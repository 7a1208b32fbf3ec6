//! Types, interned so that equal types have equal ids.

use std::ops::Index;

use crate::layered::Share;
use crate::storage::Interner;
use crate::{Arena, FloatKind, Id, limits};

id! {
    /// A type. The default is `void`.
    TypeId
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StructBody {
    pub packed: bool,
    pub fields: Box<[TypeId]>,
}

/// The length of a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lanes {
    pub count: u32,
    pub scalable: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Label,
    Metadata,
    Token,
    X86Mmx,
    X86Amx,
    Float(FloatKind),
    Int(u32),
    Byte(u32),
    /// An opaque pointer has no pointee.
    Pointer {
        space: u32,
        pointee: Option<TypeId>,
    },
    Array {
        element: TypeId,
        len: u64,
    },
    Vector {
        element: TypeId,
        lanes: Lanes,
    },
    Function {
        result: TypeId,
        vararg: bool,
        params: Box<[TypeId]>,
    },
    /// A literal struct. In 2.x every struct is one, and may lie on a cycle.
    Struct(StructBody),
    /// A struct with an identity of its own: opaque without a body, numbered without a name.
    /// In 2.x it is each `opaque` type, and has neither.
    Named {
        name: Box<[u8]>,
        body: Option<StructBody>,
    },
    Union(Box<[TypeId]>),
    Target {
        name: Box<[u8]>,
        types: Box<[TypeId]>,
        ints: Box<[u32]>,
    },
}

impl Type {
    /// The types that this one mentions, in the order in which they are printed.
    #[inline]
    pub fn children(&self) -> impl DoubleEndedIterator<Item = TypeId> + '_ {
        let (first, rest): (Option<TypeId>, &[TypeId]) = match self {
            Type::Pointer { pointee, .. } => (*pointee, &[]),
            Type::Array { element, .. } | Type::Vector { element, .. } => (Some(*element), &[]),
            Type::Function { result, params, .. } => (Some(*result), params),
            Type::Struct(body) | Type::Named { body: Some(body), .. } => (None, &body.fields),
            Type::Union(types) | Type::Target { types, .. } => (None, types),
            _ => (None, &[]),
        };
        first.into_iter().chain(rest.iter().copied())
    }

    /// With each child replaced.
    pub fn map_children(mut self, mut map: impl FnMut(TypeId) -> TypeId) -> Type {
        let (first, rest): (Option<&mut TypeId>, &mut [TypeId]) = match &mut self {
            Type::Pointer { pointee, .. } => (pointee.as_mut(), &mut []),
            Type::Array { element, .. } | Type::Vector { element, .. } => (Some(element), &mut []),
            Type::Function { result, params, .. } => (Some(result), params),
            Type::Struct(body) | Type::Named { body: Some(body), .. } => (None, &mut body.fields),
            Type::Union(types) | Type::Target { types, .. } => (None, types),
            _ => (None, &mut []),
        };
        first.into_iter().chain(rest).for_each(|child| *child = map(*child));
        self
    }
}

/// A scalar type or a vector of it, which need not have an id yet.
#[derive(Clone, Debug)]
pub struct Shape {
    pub scalar: Type,
    pub lanes: Option<Lanes>,
}

/// All types of a module. Translation leaves unused ones behind, so output holds only what is reachable.
#[derive(Clone, Debug)]
pub struct Types {
    interner: Interner<TypeId, Type>,
    /// By pointee, the pointers into address space 0 that were asked for. Typed code needs one for most instructions.
    pointers: Vec<Option<TypeId>>,
}

macro_rules! common_types {
    ($($index:literal $name:ident = $ty:expr,)*) => {
        impl TypeId {
            $(pub const $name: TypeId = TypeId($index);)*
        }

        impl Default for Types {
            fn default() -> Types {
                let mut types = Interner::default();
                $(types.intern($ty);)*
                Types { interner: types, pointers: Vec::new() }
            }
        }
    };
}

common_types! {
    0 VOID = Type::Void,
    1 LABEL = Type::Label,
    2 METADATA = Type::Metadata,
    3 TOKEN = Type::Token,
    4 I1 = Type::Int(1),
    5 I8 = Type::Int(8),
    6 I16 = Type::Int(16),
    7 I32 = Type::Int(32),
    8 I64 = Type::Int(64),
    9 FLOAT = Type::Float(FloatKind::Float),
    10 DOUBLE = Type::Float(FloatKind::Double),
    11 PTR = Type::Pointer { pointee: None, space: 0 },
}

impl Index<TypeId> for Types {
    type Output = Type;

    #[inline]
    fn index(&self, id: TypeId) -> &Type {
        &self.interner.items[id]
    }
}

impl Types {
    /// The id of a type. Each [`Type::Named`] gets a new one.
    pub fn intern(&mut self, ty: Type) -> TypeId {
        limits::tick();
        match ty {
            Type::Named { .. } => self.interner.items.push(ty),
            Type::Pointer { pointee, space } => self.pointer(pointee, space),
            _ => self.interner.intern(ty),
        }
    }

    #[inline]
    pub fn find(&self, ty: &Type) -> Option<TypeId> {
        let known = if let Type::Pointer { pointee, space } = *ty { self.known_pointer(pointee, space) } else { None };
        known.or_else(|| self.interner.find(ty))
    }

    #[inline]
    fn known_pointer(&self, pointee: Option<TypeId>, space: u32) -> Option<TypeId> {
        pointee.map_or(Some(TypeId::PTR), |pointee| *self.pointers.get(pointee.index())?).filter(|_| space == 0)
    }

    /// A new opaque struct with no name, which [`Types::define`] can turn into any type.
    pub fn reserve(&mut self) -> TypeId {
        self.interner.items.push(Type::Named { name: Box::default(), body: None })
    }

    /// Redefines a [`Type::Named`]. To make it a literal type, as cycles in 2.x need, no equal type may exist yet.
    pub fn define(&mut self, id: TypeId, ty: Type) {
        self.interner.items[id] = ty;
        if !matches!(self[id], Type::Named { .. }) {
            self.interner.register(id);
        }
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.interner.items.len()
    }

    #[inline]
    pub fn ids(&self) -> impl Iterator<Item = TypeId> + use<> {
        self.interner.items.ids()
    }

    pub(crate) fn parts(&mut self) -> [&mut dyn Share; 2] {
        self.interner.parts()
    }

    /// As `clone`, without the cache of pointers.
    pub(crate) fn fork(&self) -> Types {
        Types { interner: self.interner.clone(), pointers: Vec::new() }
    }

    pub(crate) fn into_added(self) -> Vec<Type> {
        self.interner.items.into_own()
    }

    pub fn int(&mut self, bits: u32) -> TypeId {
        self.intern(Type::Int(bits))
    }

    #[inline]
    pub fn pointer(&mut self, pointee: Option<TypeId>, space: u32) -> TypeId {
        self.known_pointer(pointee, space).unwrap_or_else(|| self.intern_pointer(pointee, space))
    }

    fn intern_pointer(&mut self, pointee: Option<TypeId>, space: u32) -> TypeId {
        let id = self.interner.intern(Type::Pointer { pointee, space });
        if let (Some(pointee), 0) = (pointee, space) {
            self.pointers.resize(self.count(), None);
            self.pointers[pointee.index()] = Some(id);
        }
        id
    }

    pub fn array(&mut self, element: TypeId, len: u64) -> TypeId {
        self.intern(Type::Array { element, len })
    }

    pub fn function(&mut self, result: TypeId, params: &[TypeId], vararg: bool) -> TypeId {
        self.intern(Type::Function { result, params: params.into(), vararg })
    }

    pub fn tuple(&mut self, fields: &[TypeId]) -> TypeId {
        self.intern(Type::Struct(StructBody { fields: fields.into(), packed: false }))
    }

    /// `scalar`, or with lanes a vector of it.
    pub fn with_lanes(&mut self, scalar: TypeId, lanes: Option<Lanes>) -> TypeId {
        lanes.map_or(scalar, |lanes| self.intern(Type::Vector { element: scalar, lanes }))
    }

    pub fn intern_shape(&mut self, shape: Shape) -> TypeId {
        let scalar = self.intern(shape.scalar);
        self.with_lanes(scalar, shape.lanes)
    }

    pub fn find_shape(&self, shape: &Shape) -> Option<TypeId> {
        let element = self.find(&shape.scalar)?;
        shape.lanes.map_or(Some(element), |lanes| self.find(&Type::Vector { element, lanes }))
    }

    /// A vector's element type, or else the type itself.
    #[inline]
    pub fn scalar(&self, id: TypeId) -> TypeId {
        if let Type::Vector { element, .. } = self[id] { element } else { id }
    }

    #[inline]
    pub fn lanes(&self, id: TypeId) -> Option<Lanes> {
        if let Type::Vector { lanes, .. } = self[id] { Some(lanes) } else { None }
    }

    /// None for a scalable vector too.
    #[inline]
    pub fn lane_count(&self, id: TypeId) -> Option<u32> {
        self.lanes(id).filter(|lanes| !lanes.scalable).map(|lanes| lanes.count)
    }

    #[inline]
    pub fn int_bits(&self, id: TypeId) -> Option<u32> {
        if let Type::Int(bits) = self[id] { Some(bits) } else { None }
    }

    #[inline]
    pub fn float_kind(&self, id: TypeId) -> Option<FloatKind> {
        if let Type::Float(kind) = self[id] { Some(kind) } else { None }
    }

    /// The width of an integer, byte or float type.
    #[inline]
    pub fn number_bits(&self, id: TypeId) -> Option<u32> {
        match self[id] {
            Type::Int(bits) | Type::Byte(bits) => Some(bits),
            Type::Float(kind) => Some(kind.bits()),
            _ => None,
        }
    }

    /// The bytes that one element of this type takes in packed data, if it can be packed.
    pub fn packed_size(&self, element: TypeId) -> Option<usize> {
        self.number_bits(element).filter(|bits| matches!(bits, 8 | 16 | 32 | 64)).map(|bits| bits as usize / 8)
    }

    #[inline]
    pub fn pointee(&self, id: TypeId) -> Option<TypeId> {
        if let Type::Pointer { pointee, .. } = self[id] { pointee } else { None }
    }

    /// None for anything but a pointer.
    #[inline]
    pub fn address_space(&self, id: TypeId) -> Option<u32> {
        if let Type::Pointer { space, .. } = self[id] { Some(space) } else { None }
    }

    /// The result, the parameters and whether more may follow.
    #[inline]
    pub fn signature(&self, id: TypeId) -> Option<(TypeId, &[TypeId], bool)> {
        if let Type::Function { result, params, vararg } = &self[id] { Some((*result, params, *vararg)) } else { None }
    }

    #[inline]
    pub fn struct_body(&self, id: TypeId) -> Option<&StructBody> {
        match &self[id] {
            Type::Struct(body) | Type::Named { body: Some(body), .. } => Some(body),
            _ => None,
        }
    }

    /// The type of a member of an aggregate or vector. The index into an array or vector is not checked.
    #[inline]
    pub fn member(&self, id: TypeId, index: u64) -> Option<TypeId> {
        match &self[id] {
            Type::Array { element, .. } | Type::Vector { element, .. } => Some(*element),
            Type::Union(members) => members.get(usize::try_from(index).ok()?).copied(),
            _ => self.struct_body(id)?.fields.get(usize::try_from(index).ok()?).copied(),
        }
    }

    /// How many members a constant of this aggregate or vector type has.
    pub fn member_count(&self, id: TypeId) -> Option<u64> {
        match &self[id] {
            Type::Array { len, .. } => Some(*len),
            Type::Vector { lanes, .. } => Some(lanes.count.into()),
            Type::Union(_) => Some(1),
            _ => Some(self.struct_body(id)?.fields.len() as u64),
        }
    }

    /// Whether all types keep to [`limits::NESTING`]. A pointer to a named struct ends the count, as does a cycle.
    pub fn within_nesting_limit(&self) -> bool {
        let mut depths: Arena<TypeId, u32> = Arena::filled(self.count(), 0);
        let mut pending: Vec<(TypeId, bool)> = self.ids().map(|id| (id, false)).collect();
        while let Some((id, expanded)) = pending.pop() {
            let ends = self.pointee(id).is_some_and(|pointee| matches!(self[pointee], Type::Named { .. }));
            let children = self[id].children().filter(|_| !ends);
            if expanded {
                depths[id] = 1 + children.map(|child| depths[child]).max().unwrap_or(0);
                if depths[id] > limits::NESTING {
                    return false;
                }
            } else if depths[id] == 0 {
                depths[id] = 1;
                pending.push((id, true));
                pending.extend(children.map(|child| (child, false)));
            }
        }
        true
    }
}
