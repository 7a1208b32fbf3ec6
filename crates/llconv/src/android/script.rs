//! What a RenderScript script exports, as its named metadata lists it.

use llconv_ir::limits::Allowance;
use llconv_ir::{MdId, Module, TypeId};

use crate::Error;
use crate::error::Code;

/// The bits of a kernel's signature. Each says that the function takes that argument.
mod signature {
    pub(super) const INPUT: u32 = 0x01;
    pub(super) const OUTPUT: u32 = 0x02;
    /// User data, x, y, z and the context.
    pub(super) const SPECIAL: u32 = 0x04 | 0x08 | 0x10 | 0x40 | 0x80;
    /// What `root` took before scripts had signatures: input, output, user data, x and y.
    pub(super) const FIRST_ROOT: u32 = 0x1f;
}

/// How exactly a script needs floats to be computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// As IEEE 754 says.
    Full,
    /// `rs_fp_relaxed`, or its older spelling `rs_fp_imprecise`.
    Relaxed,
}

/// A kernel that is run for each element.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ForEach<Name = String> {
    /// The function's name.
    pub name: Name,
    /// Bits for its arguments: 1 input, 2 output, 4 user data, 8 x, 0x10 y, 0x20 new-style kernel, 0x40 z, 0x80 context.
    pub signature: u32,
    /// How many allocations it reads.
    pub input_count: u32,
}

/// A kernel that reduces its inputs to one value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reduce<Name = String> {
    /// The kernel's name.
    pub name: Name,
    /// The accumulator's signature, as in [`ForEach::signature`].
    pub signature: u32,
    /// How many allocations it reads.
    pub input_count: u32,
    /// The bytes of one accumulator value.
    pub accumulator_size: u32,
    /// The function that adds an element to an accumulator value.
    pub accumulator: Name,
    /// The function that makes the first accumulator value.
    pub initializer: Option<Name>,
    /// The function that merges two accumulator values.
    pub combiner: Option<Name>,
    /// The function that turns the last accumulator value into the result.
    pub out_converter: Option<Name>,
    /// The function that ends a reduction early.
    pub halter: Option<Name>,
}

/// The metadata of a RenderScript script. Lists are in slot order. Names are strings, or the bytes that the script has.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Script<Name = String> {
    /// The names of the exported variables.
    pub variables: Vec<Name>,
    /// The names of the exported functions.
    pub functions: Vec<Name>,
    /// A script from a compiler that listed no kernels has one, `root`.
    pub for_each: Vec<ForEach<Name>>,
    /// The reduction kernels.
    pub reduce: Vec<Reduce<Name>>,
    /// The slots of the variables that hold RenderScript objects.
    pub object_slots: Vec<u32>,
    /// Each pragma's key and value.
    pub pragmas: Vec<(Name, Name)>,
    /// As the pragmas ask.
    pub precision: Precision,
    /// Whether kernels may run on several threads.
    pub is_threadable: bool,
    /// The checksum that Android's compiler left.
    pub build_checksum: Option<Name>,
}

/// How many fields a reduction has, which is more than any other entry.
const REDUCE_FIELDS: usize = 7;

/// A tuple of the script's metadata.
#[derive(Clone, Copy)]
struct Entry<'m> {
    module: &'m Module,
    elements: &'m [Option<MdId>],
}

impl<'m> Entry<'m> {
    fn new(module: &'m Module, node: Option<MdId>) -> Entry<'m> {
        Entry { module, elements: node.map_or(&[], |node| module.metadata.elements(node)) }
    }

    fn optional(self, index: usize) -> Option<Vec<u8>> {
        let string = self.module.metadata.string((*self.elements.get(index)?)?)?;
        Some(string.to_vec())
    }

    fn string(self, index: usize, what: &str) -> Result<Vec<u8>, Error> {
        self.optional(index).ok_or_else(|| Error::new(Code::Script, format_args!("the script's metadata lacks {what}")))
    }

    fn number(self, index: usize, what: &str) -> Result<u32, Error> {
        let text = lossy(self.string(index, what)?);
        text.parse().map_err(|_| {
            Error::new(Code::Script, format_args!("the script has {text:?} for {what}, which is no integer"))
        })
    }
}

/// None if the module lacks the list altogether.
fn list<'m>(module: &'m Module, name: &str) -> Option<Vec<Entry<'m>>> {
    Some(module.metadata.find_named(name.as_bytes())?.operands.iter().map(|&node| Entry::new(module, node)).collect())
}

fn each<T>(module: &Module, name: &str, read: impl Fn(Entry<'_>) -> Result<T, Error>) -> Result<Vec<T>, Error> {
    list(module, name).unwrap_or_default().into_iter().map(read).collect()
}

/// Entries can share one long string, and each gets a copy.
fn check_size(module: &Module) -> Result<(), Error> {
    let (metadata, mut allowance) = (&module.metadata, module.allowance);
    let lists = metadata.named.iter().filter(|named| named.name.starts_with(b"#"));
    for &entry in lists.flat_map(|named| &named.operands).flatten() {
        let fields = metadata.elements(entry).iter().take(REDUCE_FIELDS).flatten();
        let inner = fields.clone().flat_map(|&field| metadata.elements(field).first()).flatten();
        fields.chain(inner).filter_map(|&id| metadata.string(id)).for_each(|string| allowance.spend(string.len()));
    }
    match allowance.is_exceeded() {
        true => Err(Error::new(Code::Script, format_args!("the script {}", Allowance::EXCEEDED))),
        false => Ok(()),
    }
}

impl Script<Vec<u8>> {
    pub(crate) fn read(module: &Module, compiler_version: u32) -> Result<Self, Error> {
        check_size(module)?;
        let first_string = |name: &str| list(module, name)?.first()?.optional(0);
        let pragmas = each(module, "#pragma", |entry| {
            Ok((entry.string(0, "a pragma's key")?, entry.optional(1).unwrap_or_default()))
        })?;
        Ok(Script {
            variables: each(module, "#rs_export_var", |entry| entry.string(0, "a variable's name"))?,
            functions: each(module, "#rs_export_func", |entry| entry.string(0, "a function's name"))?,
            for_each: for_each_kernels(module, compiler_version)?,
            reduce: each(module, "#rs_export_reduce", reduce_kernel)?,
            object_slots: each(module, "#rs_object_slots", |entry| entry.number(0, "an object slot"))?,
            precision: precision(&pragmas)?,
            pragmas,
            is_threadable: first_string("#rs_is_threadable").is_none_or(|answer| answer != b"no"),
            build_checksum: first_string("#rs_build_checksum"),
        })
    }

    pub(crate) fn into_strings(self) -> Script {
        let for_each = |ForEach { name, signature, input_count }| ForEach { name: lossy(name), signature, input_count };
        let reduce = |kernel: Reduce<Vec<u8>>| Reduce {
            name: lossy(kernel.name),
            signature: kernel.signature,
            input_count: kernel.input_count,
            accumulator_size: kernel.accumulator_size,
            accumulator: lossy(kernel.accumulator),
            initializer: kernel.initializer.map(lossy),
            combiner: kernel.combiner.map(lossy),
            out_converter: kernel.out_converter.map(lossy),
            halter: kernel.halter.map(lossy),
        };
        Script {
            variables: self.variables.into_iter().map(lossy).collect(),
            functions: self.functions.into_iter().map(lossy).collect(),
            for_each: self.for_each.into_iter().map(for_each).collect(),
            reduce: self.reduce.into_iter().map(reduce).collect(),
            object_slots: self.object_slots,
            pragmas: self.pragmas.into_iter().map(|(key, value)| (lossy(key), lossy(value))).collect(),
            precision: self.precision,
            is_threadable: self.is_threadable,
            build_checksum: self.build_checksum.map(lossy),
        }
    }
}

fn lossy(name: Vec<u8>) -> String {
    String::from_utf8_lossy(&name).into_owned()
}

fn precision(pragmas: &[(Vec<u8>, Vec<u8>)]) -> Result<Precision, Error> {
    let has = |key: &str| pragmas.iter().any(|pragma| pragma.0 == key.as_bytes());
    match (has("rs_fp_relaxed") || has("rs_fp_imprecise"), has("rs_fp_full")) {
        (true, true) => {
            Err(Error::new(Code::Script, "the script's pragmas ask for both full and relaxed float precision"))
        }
        (true, false) => Ok(Precision::Relaxed),
        (false, _) => Ok(Precision::Full),
    }
}

/// The parameters of a kernel's function that its signature does not account for.
fn input_count(module: &Module, function: &[u8], bits: u32) -> u32 {
    let global = module.globals.find(function).filter(|_| bits & signature::INPUT != 0);
    let Some((result, params, _)) = global.and_then(|id| module.types.signature(module.globals[id].value_type)) else {
        return 0;
    };
    let writes_through_param = bits & signature::OUTPUT != 0 && result == TypeId::VOID;
    (params.len() as u32).saturating_sub((bits & signature::SPECIAL).count_ones() + u32::from(writes_through_param))
}

fn for_each_kernels(module: &Module, compiler_version: u32) -> Result<Vec<ForEach<Vec<u8>>>, Error> {
    let names = list(module, "#rs_export_foreach_name");
    let signatures = match list(module, "#rs_export_foreach") {
        Some(entries) => {
            entries.iter().map(|entry| entry.number(0, "a kernel's signature")).collect::<Result<_, _>>()?
        }
        None if names.is_none() && compiler_version == 0 => vec![signature::FIRST_ROOT],
        None => Vec::new(),
    };
    let kernel = |(slot, signature): (usize, u32)| {
        // Before kernels had names there was only one.
        let name = match &names {
            None if slot == 0 => b"root".to_vec(),
            _ => names
                .as_ref()
                .and_then(|names| names.get(slot))
                .unwrap_or(&Entry::new(module, None))
                .string(0, "a kernel's name")?,
        };
        Ok(ForEach { input_count: input_count(module, &name, signature), name, signature })
    };
    signatures.into_iter().enumerate().map(kernel).collect()
}

fn reduce_kernel(entry: Entry<'_>) -> Result<Reduce<Vec<u8>>, Error> {
    let step = Entry::new(entry.module, entry.elements.get(2).copied().flatten());
    let (accumulator, signature) =
        (step.string(0, "an accumulator's name")?, step.number(1, "an accumulator's signature")?);
    Ok(Reduce {
        name: entry.string(0, "a reduction's name")?,
        signature,
        // The accumulator's first parameter is the value that it adds to.
        input_count: input_count(entry.module, &accumulator, signature).saturating_sub(1),
        accumulator_size: entry.number(1, "an accumulator's size")?,
        accumulator,
        initializer: entry.optional(3),
        combiner: entry.optional(4),
        out_converter: entry.optional(5),
        halter: entry.optional(6),
    })
}
