//! Reads a ThinLTO summary, or a combined index.

use hashbrown::HashMap;
use llconv_bitstream::{Header, Record};
use llconv_ir::summary::{
    self, Allocation, Call, CallSite, Details, Devirtualization, FunctionSummary, Guid, Index, IndexKind, ModulePath,
    ParameterAccess, Summary, TypeIdSummary, Use, VirtualCall,
};
use llconv_ir::{GlobalKind, Module, Release};

use super::fields::{Fields, for_each_record};
use super::outline::Outline;
use super::tables::Tables;
use crate::codes::{block, module, module_path, summary as code};
use crate::encoding::decode_signed;
use crate::error::{OrError, Result, ensure, spend};
use crate::format::{EDGE_FREQUENCY_BITS, EDGE_HOTNESS_BITS, Format, summary_version as version};

/// A combined index names no producer, so only its version tells of its release.
pub(super) fn release_of_index(outline: &Outline<'_>) -> Option<Release> {
    outline.blocks(block::MODULE_PATHS).next()?;
    let mut record = Record::default();
    let first = outline.blocks(block::SUMMARY).next()?.open(&outline.info).next_record(&mut record).ok()?;
    record.operands.first().filter(|_| first == Some(code::VERSION)).map(|&number| version::newest_release(number))
}

/// The summary of a module whose globals are read.
///
/// Translation makes a module's summary anew, so one that cannot be read is left empty and marked as partial.
pub(super) fn read(outline: &Outline<'_>, strings: &[u8], module: &mut Module, tables: &Tables) -> Result<()> {
    let Some(header) = outline.blocks(block::SUMMARY).chain(outline.blocks(block::FULL_SUMMARY)).next() else {
        return Ok(());
    };
    let kind = match header.id {
        _ if outline.blocks(block::MODULE_PATHS).next().is_some() => IndexKind::Combined,
        block::SUMMARY => IndexKind::Thin,
        _ => IndexKind::Full,
    };
    let index = Index { kind, ..Index::default() };
    let mut reader = SummaryReader { strings, index, ..SummaryReader::default() };
    let index = match reader.read(header, outline, module, tables) {
        Ok(()) => reader.index,
        Err(error) if kind == IndexKind::Combined && reader.version >= version::LIVE_ROOTS => return Err(error),
        Err(_) => Index { kind, is_partial: true, ..Index::default() },
    };
    module.summary = Some(Box::new(index));
    Ok(())
}

#[derive(Default)]
struct SummaryReader<'a> {
    strings: &'a [u8],
    index: Index,
    version: u64,
    guids: HashMap<u64, Guid>,
    /// The position of each module, by its number in the file.
    modules: HashMap<u64, usize>,
    /// What the records before a function's own say of it.
    pending: FunctionSummary,
    last_function: Guid,
    stack_ids: Vec<u64>,
    context_tree: Vec<u64>,
}

fn hash(fields: &[u64]) -> [u32; 5] {
    std::array::from_fn(|position| fields.get(position).map_or(0, |&word| word as u32))
}

fn join_halves(words: &[u64]) -> impl Iterator<Item = u64> + '_ {
    words.chunks_exact(2).map(|halves| halves[0] << 32 | halves[1])
}

fn range(fields: &mut Fields<'_>) -> Result<(i64, i64)> {
    Ok((decode_signed(fields.next()?), decode_signed(fields.next()?)))
}

impl SummaryReader<'_> {
    fn read(&mut self, header: Header<'_>, outline: &Outline<'_>, module: &mut Module, tables: &Tables) -> Result<()> {
        match self.index.kind {
            IndexKind::Combined => self.read_paths(outline)?,
            _ => self.name_globals(outline, module, tables),
        }
        for_each_record(header, &outline.info, |code, fields, _| self.record(code, fields, module))
    }

    fn read_paths(&mut self, outline: &Outline<'_>) -> Result<()> {
        outline.blocks(block::MODULE_PATHS).try_for_each(|header| {
            for_each_record(header, &outline.info, |code, mut fields, _| {
                if code == module_path::ENTRY {
                    self.modules.insert(fields.next()?, self.index.modules.len());
                    self.index.modules.push(ModulePath { path: Some(fields.string()), hash: [0; 5] });
                } else if let (module_path::HASH, Some(last)) = (code, self.index.modules.last_mut()) {
                    last.hash = hash(fields.0);
                }
                Ok(())
            })
        })
    }

    fn name_globals(&mut self, outline: &Outline<'_>, module: &Module, tables: &Tables) {
        let record = |wanted| outline.records().find(|record| record.0 == wanted).map_or(&[][..], |record| record.1);
        self.index.modules.push(ModulePath { path: None, hash: hash(record(module::HASH)) });
        let mut assigned = join_halves(record(module::GUIDS));
        for (number, value) in (0..).zip(&tables.values) {
            let assigned = assigned.next().filter(|&guid| guid != 0);
            let Some(global) = value.value.as_global().map(|id| &module.globals[id]) else { continue };
            let guid = assigned.unwrap_or_else(|| module.guid_of_name(global.name(), global.linkage));
            self.guids.insert(number, guid);
            if !matches!(global.kind, GlobalKind::IFunc(_)) {
                self.index.values.entry(guid).or_default().name = global.name().to_vec();
            }
        }
    }

    fn guid(&mut self, number: u64) -> Result<Guid> {
        let guid = *self.guids.get(&number).or_error("a summary of a global that does not exist")?;
        self.index.values.entry(guid).or_default();
        Ok(guid)
    }

    fn string(&self, fields: &mut Fields<'_>, module: &mut Module) -> Result<Vec<u8>> {
        let (start, len) = (fields.next_u32()? as usize, fields.next_u32()? as usize);
        let string = self.strings.get(start..).and_then(|rest| rest.get(..len));
        let string = string.or_error("a name outside the string table")?;
        spend(module, len).map(|()| string.to_vec())
    }

    fn record(&mut self, code: u64, mut fields: Fields<'_>, module: &mut Module) -> Result<()> {
        if code == code::VERSION {
            self.version = fields.next()?;
        }
        ensure((version::LIVE_ROOTS..=version::LATEST).contains(&self.version), "a summary of an unknown version")?;
        match code {
            code::VERSION => {}
            code::FLAGS => self.index.flags = fields.next()?,
            code::BLOCK_COUNT => self.index.block_count = fields.next()?,
            code::VALUE_GUID => {
                let (number, first) = (fields.next()?, fields.next()?);
                self.guids.insert(number, fields.optional().map_or(first, |low| first << 32 | low));
                self.guid(number)?;
            }
            code::FUNCTION
            | code::FUNCTION_PROFILE
            | code::FUNCTION_FREQUENCY
            | code::VARIABLE
            | code::VTABLE
            | code::ALIAS
            | code::COMBINED_FUNCTION
            | code::COMBINED_PROFILE
            | code::COMBINED_VARIABLE
            | code::COMBINED_ALIAS => self.summary(code, fields)?,
            code::TYPE_TESTS => self.pending.type_tests.extend(fields.0),
            code::ASSUMED_CALLS | code::CHECKED_CALLS => {
                let call = |pair: &[u64]| VirtualCall { type_id: pair[0], offset: pair[1], arguments: Vec::new() };
                self.pending.virtual_calls[(code - code::ASSUMED_CALLS) as usize]
                    .extend(fields.0.chunks_exact(2).map(call));
            }
            code::ASSUMED_CONSTANT_CALL | code::CHECKED_CONSTANT_CALL => {
                let call =
                    VirtualCall { type_id: fields.next()?, offset: fields.next()?, arguments: fields.0.to_vec() };
                self.pending.virtual_calls[(code - code::ASSUMED_CALLS) as usize].push(call);
            }
            code::PARAMETER_ACCESSES => self.parameter_accesses(fields, module.release.has(Format::AccessesByGuid))?,
            code::TYPE_ID => self.type_id(fields, module)?,
            code::COMPATIBLE_VTABLES => {
                let name = self.string(&mut fields, module)?;
                let points = fields.0.chunks_exact(2).map(|pair| Ok((pair[0], self.guid(pair[1])?)));
                let points = points.collect::<Result<Vec<_>>>()?;
                self.index.compatible_tables.entry(name).or_default().extend(points);
            }
            code::STACK_IDS if self.version >= version::HALVED_STACK_IDS => {
                self.stack_ids = join_halves(fields.0).collect()
            }
            code::STACK_IDS => self.stack_ids = fields.0.to_vec(),
            code::CONTEXT_TREE => self.context_tree = fields.0.to_vec(),
            code::CALL_SITE | code::COMBINED_CALL_SITE => self.call_site(code, fields)?,
            code::ALLOCATION | code::COMBINED_ALLOCATION | code::COMBINED_BARE_ALLOCATION => {
                self.allocation(code, fields, module)?
            }
            _ => self.index.is_partial = true,
        }
        Ok(())
    }

    fn since(&self, first: u64, fields: &mut Fields<'_>) -> Result<u64> {
        if self.version >= first { fields.next() } else { Ok(0) }
    }

    fn references(&mut self, numbers: &[u64]) -> Result<Vec<(Guid, Use)>> {
        numbers.iter().map(|&number| Ok((self.guid(number)?, Use::Any))).collect()
    }

    fn summary(&mut self, code: u64, mut fields: Fields<'_>) -> Result<()> {
        let guid = self.guid(fields.next()?)?;
        let module = match self.index.kind {
            IndexKind::Combined => *self.modules.get(&fields.next()?).or_error("a summary of a module with no path")?,
            _ => 0,
        };
        let flags = fields.next()?;
        let (references, details) = match code {
            code::ALIAS | code::COMBINED_ALIAS => (Vec::new(), Details::Alias(self.guid(fields.next()?).ok())),
            code::VARIABLE | code::VTABLE | code::COMBINED_VARIABLE => {
                let flags = self.since(version::READ_ONLY, &mut fields)?;
                let count = if code == code::VTABLE { fields.next()? } else { fields.0.len() as u64 };
                let references = self.references(fields.take(count)?)?;
                let functions = fields.0.chunks_exact(2).map(|pair| Ok((self.guid(pair[0])?, pair[1])));
                (references, Details::Variable { flags, functions: functions.collect::<Result<_>>()? })
            }
            _ => {
                self.last_function = guid;
                self.function(code, fields)?
            }
        };
        self.index.values.entry(guid).or_default().summaries.push(Summary { module, flags, references, details });
        Ok(())
    }

    fn function(&mut self, code: u64, mut fields: Fields<'_>) -> Result<(Vec<(Guid, Use)>, Details)> {
        let mut function = std::mem::take(&mut self.pending);
        function.instructions = fields.next()?;
        function.flags = self.since(version::FUNCTION_FLAGS, &mut fields)?;
        if self.index.kind == IndexKind::Combined {
            self.since(version::ENTRY_COUNTS, &mut fields)?;
        }
        let count = fields.next()?;
        let read = self.since(version::READ_ONLY, &mut fields)?;
        let written = self.since(version::WRITE_ONLY, &mut fields)?;
        let mut references = self.references(fields.take(count)?)?;
        for (from_end, reference) in (0..read.saturating_add(written)).zip(references.iter_mut().rev()) {
            reference.1 = if from_end < written { Use::WriteOnly } else { Use::ReadOnly };
        }
        while let Some(callee) = fields.optional() {
            let mut call = Call { callee: self.guid(callee)?, ..Call::default() };
            let mut split = |bits: u32| fields.next().map(|word| (word & ((1 << bits) - 1), word >> bits & 1 != 0));
            if matches!(code, code::FUNCTION_PROFILE | code::COMBINED_PROFILE) {
                let (hotness, is_tail) = split(EDGE_HOTNESS_BITS)?;
                call = Call { hotness: hotness as u8, is_tail, ..call };
            } else if code == code::FUNCTION_FREQUENCY {
                let (frequency, is_tail) = split(EDGE_FREQUENCY_BITS)?;
                call = Call { relative_frequency: frequency as u32, is_tail, ..call };
            }
            function.calls.push(call);
        }
        Ok((references, Details::Function(Box::new(function))))
    }

    fn parameter_accesses(&mut self, mut fields: Fields<'_>, by_guid: bool) -> Result<()> {
        while let Some(parameter) = fields.optional() {
            let mut access = ParameterAccess { parameter, range: range(&mut fields)?, calls: Vec::new() };
            for _ in 0..fields.next()? {
                let (parameter, callee) = (fields.next()?, fields.next()?);
                access.calls.push((if by_guid { callee } else { self.guid(callee)? }, parameter, range(&mut fields)?));
            }
            self.pending.parameters.push(access);
        }
        Ok(())
    }

    fn type_id(&mut self, mut fields: Fields<'_>, module: &mut Module) -> Result<()> {
        let (name, kind) = (self.string(&mut fields, module)?, fields.next()?);
        let mut type_id = TypeIdSummary { name, kind, fields: [0; 5], slots: Vec::new() };
        type_id.fields.copy_from_slice(fields.take(summary::TYPE_TEST_FIELDS.len() as u64)?);
        while let Some(offset) = fields.optional() {
            let (kind, single_implementation) = (fields.next()?, self.string(&mut fields, module)?);
            let mut slot = Devirtualization { offset, kind, single_implementation, by_arguments: Vec::new() };
            for _ in 0..fields.next()? {
                let count = fields.next()?;
                let arguments = fields.take(count)?.to_vec();
                slot.by_arguments.push((arguments, [fields.next()?, fields.next()?, fields.next()?, fields.next()?]));
            }
            type_id.slots.push(slot);
        }
        self.index.type_ids.push(type_id);
        Ok(())
    }

    /// The function that a record of a memory profile belongs to.
    fn profiled(&mut self) -> Result<&mut FunctionSummary> {
        if self.version < version::PROFILE_AFTER_FUNCTION {
            return Ok(&mut self.pending);
        }
        match self.index.values.get_mut(&self.last_function).and_then(|entry| entry.summaries.last_mut()) {
            Some(Summary { details: Details::Function(function), .. }) => Ok(function),
            _ => None.or_error("a memory profile of no function"),
        }
    }

    fn stack(&self, positions: &[u64]) -> Result<Vec<u64>> {
        let frame = |&position| super::tables::nth(&self.stack_ids, position).or_error("a frame that does not exist");
        positions.iter().map(frame).collect()
    }

    fn call_site(&mut self, code: u64, mut fields: Fields<'_>) -> Result<()> {
        let callee = self.guid(fields.next()?).ok();
        let (stack, clones) = match code {
            code::CALL_SITE => (fields.0, vec![0]),
            _ => {
                let (depth, _clone_count) = (fields.next()?, fields.next()?);
                (fields.take(depth)?, fields.0.to_vec())
            }
        };
        let site = CallSite { callee, clones, stack: self.stack(stack)? };
        self.profiled().map(|function| function.call_sites.push(site))
    }

    fn allocation(&mut self, code: u64, mut fields: Fields<'_>, module: &mut Module) -> Result<()> {
        let is_combined = code != code::ALLOCATION;
        let count = if is_combined || self.version >= version::COUNTED_CONTEXTS { Some(fields.next()?) } else { None };
        let version_count = if is_combined { Some(fields.next()?) } else { None };
        let mut contexts = Vec::new();
        while count.map_or(!fields.is_empty(), |count| (contexts.len() as u64) < count) {
            let kind = fields.next()?;
            let stack = match code {
                code::COMBINED_BARE_ALLOCATION => Vec::new(),
                _ => self.context(&mut fields)?,
            };
            spend(module, size_of_val(&stack[..]))?;
            contexts.push((kind, stack));
        }
        let versions = version_count.map_or(Ok(&[0][..]), |count| fields.take(count))?.to_vec();
        self.profiled().map(|function| function.allocations.push(Allocation { versions, contexts }))
    }

    /// A stack in the record itself, or in the tree. There it is a length and frames, among which a negative number
    /// is a jump ahead to a shared end.
    fn context(&self, fields: &mut Fields<'_>) -> Result<Vec<u64>> {
        let first = fields.next()?;
        if self.context_tree.is_empty() {
            return self.stack(fields.take(first)?);
        }
        let (mut tree, mut positions) = (Fields(&self.context_tree), Vec::new());
        tree.take(first)?;
        for _ in 0..tree.next()? {
            let mut frame = tree.next()?;
            if (frame as i32) < 0 {
                tree.take(u64::from((frame as i32).unsigned_abs()) - 1)?;
                frame = tree.next()?;
            }
            positions.push(frame);
        }
        self.stack(&positions)
    }
}
