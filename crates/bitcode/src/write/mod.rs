//! The writer. It expects a module that holds only what its release can say.

mod abbreviations;
mod attributes;
mod body;
mod constants;
mod globals;
mod instructions;
mod metadata;
mod metadata_order;
mod numbering;
mod old_forms;
mod summary;
mod types;
mod uses;

use llconv_bitstream::{Abbreviation, Encoding, Writer};
use llconv_ir::limits::Tally;
use llconv_ir::{Feature, Module, NodeKind, Release, parallel};

use crate::MAGIC;
use crate::codes::{block, identification, module as code, table};
use crate::error::Result;
use crate::format::Format;
use abbreviations::{FUNCTION_WIDTH, Inherited, MODULE_WIDTH};
use metadata::NodeRecords;
use numbering::Numbering;

/// What every part of the writer reads.
struct Context<'m> {
    module: &'m Module,
    numbering: &'m Numbering,
    inherited: &'m Inherited,
    node_records: NodeRecords,
    type_width: u32,
    /// The release whose instruction records are written.
    instructions: Release,
    /// How many fields an instruction's source location has.
    location_fields: usize,
    /// How many bytes all bodies so far take. Each has its own copy of the constants that it uses.
    body_bytes: Tally,
}

/// The module as raw bitcode of its own release, in pieces that follow each other.
pub fn write(module: &Module) -> Result<Vec<Vec<u8>>> {
    write_with(module, module.release)
}

/// As Android's writers do. Their fork of 3.2 keeps the absolute operands and the plain `switch` of 3.1.
pub fn write_for_android(module: &Module) -> Result<Vec<Vec<u8>>> {
    write_with(module, if module.release == Release::V3_2 { Release::V3_1 } else { module.release })
}

fn write_with(module: &Module, instructions: Release) -> Result<Vec<Vec<u8>>> {
    let module = &*old_forms::lower(module);
    let (release, numbering) = (module.release, Numbering::new(module)?);
    let mut out = Writer::new(MAGIC);
    if release.has(Format::Identification) {
        out.enter(block::IDENTIFICATION, 5, &[]);
        let producer = format!("LLVM{release} llconv {}", env!("CARGO_PKG_VERSION"));
        string_record(&mut out, identification::PRODUCER, producer.as_bytes());
        out.record(identification::EPOCH, &[0]);
        out.exit();
    }

    out.enter(block::MODULE, MODULE_WIDTH, &[]);
    if instructions.has(Format::RelativeOperands) {
        out.record(code::VERSION, &[1 + u64::from(release.has(Format::StringTable))]);
    }
    let inherited = Inherited::write(&mut out, numbering.type_encoding());
    let location_fields = NodeKind::Location.fields().iter().filter(|field| release.has(field.releases)).count();
    let (node_records, type_width) = (NodeRecords::new(release), numbering.type_width());
    let context = Context {
        module,
        numbering: &numbering,
        inherited: &inherited,
        node_records,
        type_width,
        instructions,
        location_fields,
        body_bytes: Tally::default(),
    };
    let (head, runs) = parallel::join(module.size(), || write_head(&mut out, &context), || encode_bodies(&context));
    let (mut string_table, symbols) = head?;
    runs.into_iter().try_for_each(|blocks| blocks.map(|blocks| out.splice(block::FUNCTION, FUNCTION_WIDTH, blocks)))?;
    summary::write(&mut out, &context, &mut string_table, symbols)?;
    out.exit();

    if release.has(Format::StringTable) {
        out.enter(block::STRING_TABLE, 3, &[]);
        let abbreviation = out.define(Abbreviation::new(table::ENTRY, &[]).with_blob());
        out.blob(&abbreviation, table::ENTRY, &[], &string_table);
        out.exit();
    }
    Ok(out.finish_in_pieces())
}

fn widen(bytes: &[u8]) -> impl Iterator<Item = u64> + '_ {
    bytes.iter().copied().map(u64::from)
}

fn string_record(out: &mut Writer, code: u64, string: &[u8]) {
    out.record(code, &widen(string).collect::<Vec<u64>>());
}

/// Writes the tables that give names to numbers.
fn write_names(out: &mut Writer, context: &Context<'_>) {
    let module = context.module;
    let lists = [
        (block::BUNDLE_TAGS, Feature::OperandBundles, &module.bundle_tags),
        (block::SYNC_SCOPES, Feature::NamedSyncScopes, &module.sync_scopes),
    ];
    for (id, _, names) in lists.into_iter().filter(|list| module.release.has(list.1) && !list.2.is_empty()) {
        out.enter(id, 3, &[]);
        names.iter().for_each(|name| string_record(out, table::ENTRY, name));
        out.exit();
    }
    if module.release.has(Feature::StructuralTypes) && !module.type_names.is_empty() {
        out.enter(block::TYPE_NAMES_2X, 3, &[]);
        let entry = [out.define(Abbreviation::new(table::ENTRY, &[Encoding::Vbr(6)]).with_array(Encoding::Fixed(7)))];
        for (name, ty) in &module.type_names {
            let operands: Vec<u64> = [context.numbering.ty(*ty)].into_iter().chain(widen(name)).collect();
            out.record_with(&entry, table::ENTRY, &operands);
        }
        out.exit();
    }
}

/// Writes all of the module that precedes its bodies, and returns the string table, or else the word at which the
/// names of globals start.
fn write_head(out: &mut Writer, context: &Context<'_>) -> Result<(Vec<u8>, Option<u64>)> {
    types::write(out, context);
    attributes::write(out, context)?;
    let string_table = globals::write(out, context);
    constants::write(out, context, &context.numbering.constants, |value| context.numbering.value(value))?;
    metadata::write_kinds(out, context);
    metadata::write_module_block(out, context)?;
    write_names(out, context);
    let lacks_table = !context.module.release.has(Format::StringTable);
    Ok((string_table, lacks_table.then(|| globals::write_symbols(out, context))))
}

fn encode_bodies(context: &Context<'_>) -> Vec<Result<Vec<u8>>> {
    let mut bodies: Vec<_> = context.module.globals.bodies().enumerate().collect();
    // In 2.7 each function's metadata is numbered after that of the function before.
    match context.module.release.has(Format::FirstCodes) {
        true => vec![body::write(context, &bodies)],
        false => parallel::map_runs(&mut bodies, |(_, (_, body))| body.size(), |run| body::write(context, run)),
    }
}
