//! Writes a ThinLTO summary with the module's hash, or a combined index.

use hashbrown::HashMap;
use llconv_bitstream::Encoding::{Fixed, Vbr};
use llconv_bitstream::{Abbreviation, Defined, Writer};
use llconv_ir::summary::{
    Details, FunctionSummary, Guid, Index, IndexKind, Summary, SummaryFeature, TypeIdSummary, Use,
};
use llconv_ir::{GlobalKind, Release};
use sha1::{Digest, Sha1};

use super::{Context, widen};
use crate::codes::{block, module, module_path, summary as code};
use crate::encoding::encode_signed;
use crate::error::{Result, ensure};
use crate::format::{EDGE_FREQUENCY_BITS, EDGE_HOTNESS_BITS, Format, summary_version as version};

/// Ends the module's block. `symbols` is the word at which its symbol table starts, if it has one.
pub(super) fn write(
    out: &mut Writer,
    context: &Context<'_>,
    strings: &mut Vec<u8>,
    symbols: Option<u64>,
) -> Result<()> {
    let release = context.module.release;
    let Some(index) = context.module.summary.as_deref() else { return Ok(()) };
    let is_writable = match index.kind {
        IndexKind::Thin => release.has(SummaryFeature::Summaries),
        IndexKind::Full => release.has(SummaryFeature::FullLto),
        IndexKind::Combined => {
            let is_whole = !index.is_partial && release.has(SummaryFeature::BareGuids);
            ensure(is_whole, "all of this combined index").map(|()| true)?
        }
    };
    // A linker would discard the globals that a summary leaves out.
    if !is_writable || index.modules.is_empty() {
        return Ok(());
    }
    // Only the reader of summaries needs it. Before the bodies, it would make the other expect their offsets too.
    symbols.into_iter().for_each(|word| out.record(module::SYMBOLS_OFFSET, &[word]));
    let mut writer = SummaryWriter {
        out,
        index,
        strings,
        release,
        version: version::of(release),
        numbers: HashMap::new(),
        frames: HashMap::new(),
        abbreviations: Vec::new(),
    };
    match index.kind {
        IndexKind::Combined => writer.paths(),
        _ => writer.number_globals(context),
    }
    writer.block(context.numbering.value_count() as u64);
    if index.kind == IndexKind::Thin {
        // Names are part of what the linker's cache must tell apart.
        let digest = out.written().fold(Sha1::new_with_prefix(strings), Digest::chain_update).finalize();
        let words = digest.as_chunks().0.iter().map(|&word| u32::from_be_bytes(word).into());
        out.record(module::HASH, &words.collect::<Vec<u64>>());
    }
    Ok(())
}

fn halves(number: u64) -> [u64; 2] {
    [number >> 32, number & 0xffff_ffff]
}

fn range((start, end): (i64, i64)) -> [u64; 2] {
    [encode_signed(start), encode_signed(end)]
}

struct SummaryWriter<'w> {
    out: &'w mut Writer,
    index: &'w Index,
    strings: &'w mut Vec<u8>,
    release: Release,
    version: u64,
    numbers: HashMap<Guid, u64>,
    /// The position of each frame of a memory profile.
    frames: HashMap<u64, u64>,
    abbreviations: Vec<Defined>,
}

impl SummaryWriter<'_> {
    fn is_combined(&self) -> bool {
        self.index.kind == IndexKind::Combined
    }

    fn paths(&mut self) {
        self.out.enter(block::MODULE_PATHS, 3, &[]);
        for (number, module) in (0..).zip(&self.index.modules) {
            let path = widen(module.path.as_deref().unwrap_or_default());
            self.out.record(module_path::ENTRY, &[number].into_iter().chain(path).collect::<Vec<u64>>());
            self.out.record(module_path::HASH, &module.hash.map(u64::from));
        }
        self.out.exit();
    }

    fn number_globals(&mut self, context: &Context<'_>) {
        let module = context.module;
        let globals = context.numbering.globals.iter().map(|&id| &module.globals[id]);
        // LLVM's reader of summaries does not number ifuncs.
        let named = (0..).zip(globals.clone()).filter(|(_, global)| !matches!(global.kind, GlobalKind::IFunc(_)));
        self.numbers = named.map(|(number, global)| (module.guid(global), number)).collect();
        if self.release.has(SummaryFeature::AssignedGuids) {
            let assigned = globals.flat_map(|global| halves(module.assigned_guid(global).unwrap_or(0)));
            let list = [self.out.define(Abbreviation::new(module::GUIDS, &[]).with_array(Fixed(32)))];
            self.out.record_with(&list, module::GUIDS, &assigned.collect::<Vec<u64>>());
        }
    }

    fn block(&mut self, first_free_number: u64) {
        let index = self.index;
        self.out.enter(if index.kind == IndexKind::Full { block::FULL_SUMMARY } else { block::SUMMARY }, 4, &[]);
        self.out.record(code::VERSION, &[self.version]);
        if self.release.has(SummaryFeature::IndexFlags) || self.is_combined() {
            self.out.record(code::FLAGS, &[index.flags]);
        }
        let plain = |code| Abbreviation::new(code, &[]).with_array(Vbr(6));
        self.abbreviations = [code::FUNCTION_PROFILE, code::VARIABLE].map(|code| self.out.define(plain(code))).into();

        let mut summaries: Vec<(Guid, &Summary)> = Vec::new();
        for (&guid, entry) in &index.values {
            if self.is_combined() || self.numbers.contains_key(&guid) {
                summaries.extend(entry.summaries.iter().map(|summary| (guid, summary)));
            }
        }
        self.number_the_rest(&summaries, first_free_number);
        self.number_frames(&summaries);
        summaries.sort_by_key(|(guid, summary)| (matches!(summary.details, Details::Alias(_)), self.numbers[guid]));
        summaries.into_iter().for_each(|(guid, summary)| self.summary(guid, summary));

        index.type_ids.iter().for_each(|type_id| self.type_id(type_id));
        for (name, points) in &index.compatible_tables {
            let mut operands = self.string(name).to_vec();
            operands.extend(
                points.iter().filter_map(|(offset, table)| Some([*offset, *self.numbers.get(table)?])).flatten(),
            );
            self.out.record(code::COMPATIBLE_VTABLES, &operands);
        }
        if index.block_count != 0 {
            self.out.record(code::BLOCK_COUNT, &[index.block_count]);
        }
        self.out.exit();
    }

    /// Gives numbers to the GUIDs that are of no global here.
    fn number_the_rest(&mut self, summaries: &[(Guid, &Summary)], first: u64) {
        let mut wanted: Vec<Guid> = self.index.values.keys().copied().filter(|_| self.is_combined()).collect();
        summaries.iter().for_each(|(_, summary)| summary.for_each_edge(|guid| wanted.push(guid)));
        // In a combined index, zero stands for none.
        let mut next = first + 1;
        for guid in wanted.into_iter().filter(|_| self.release.has(SummaryFeature::BareGuids)) {
            self.numbers.entry(guid).or_insert_with(|| {
                let [high, low] = halves(guid);
                let operands =
                    if self.version >= version::HALVED_GUIDS { &[next, high, low][..] } else { &[next, guid] };
                self.out.record(code::VALUE_GUID, operands);
                next += 1;
                next - 1
            });
        }
    }

    fn number_frames(&mut self, summaries: &[(Guid, &Summary)]) {
        let mut frames = Vec::new();
        for function in summaries.iter().filter_map(|(_, summary)| summary.function()) {
            let contexts = function.allocations.iter().flat_map(|allocation| &allocation.contexts);
            let stacks = contexts.map(|context| &context.1).chain(function.call_sites.iter().map(|site| &site.stack));
            for &frame in stacks.flatten() {
                self.frames.entry(frame).or_insert_with(|| {
                    frames.push(frame);
                    frames.len() as u64 - 1
                });
            }
        }
        if self.version >= version::HALVED_STACK_IDS {
            frames = frames.into_iter().flat_map(halves).collect();
        }
        self.unless_empty(code::STACK_IDS, &frames);
    }

    fn unless_empty(&mut self, code: u64, operands: &[u64]) {
        if !operands.is_empty() {
            self.out.record(code, operands);
        }
    }

    fn string(&mut self, string: &[u8]) -> [u64; 2] {
        self.strings.extend(string);
        [(self.strings.len() - string.len()) as u64, string.len() as u64]
    }

    fn since(&self, first: u64, field: u64) -> Option<u64> {
        (self.version >= first).then_some(field)
    }

    fn summary(&mut self, guid: Guid, summary: &Summary) {
        let is_combined = self.is_combined();
        let mut operands = vec![self.numbers[&guid]];
        operands.extend(is_combined.then_some(summary.module as u64).into_iter().chain([summary.flags]));
        let known = summary.references.iter().filter_map(|(guid, usage)| Some((*self.numbers.get(guid)?, *usage)));
        let (references, uses): (Vec<u64>, Vec<Use>) = known.unzip();
        let code = match &summary.details {
            Details::Alias(aliasee) => {
                operands.push(aliasee.and_then(|aliasee| self.numbers.get(&aliasee)).copied().unwrap_or(0));
                if is_combined { code::COMBINED_ALIAS } else { code::ALIAS }
            }
            Details::Variable { flags, functions } => {
                let is_table = !functions.is_empty() && !is_combined;
                operands.extend(self.since(version::READ_ONLY, *flags));
                operands.extend(is_table.then_some(references.len() as u64).into_iter().chain(references));
                let slots = functions.iter().filter_map(|(guid, offset)| Some([*self.numbers.get(guid)?, *offset]));
                operands.extend(slots.flatten().filter(|_| is_table));
                match (is_combined, is_table) {
                    (true, _) => code::COMBINED_VARIABLE,
                    (_, true) => code::VTABLE,
                    _ => code::VARIABLE,
                }
            }
            Details::Function(function) => {
                self.type_uses(function);
                self.parameter_accesses(function);
                self.memory_profile(function);
                let count = |wanted| uses.iter().filter(|&&usage| usage == wanted).count() as u64;
                let counts = [
                    Some(function.instructions),
                    self.since(version::FUNCTION_FLAGS, function.flags),
                    self.since(version::ENTRY_COUNTS, 0).filter(|_| is_combined),
                    Some(references.len() as u64),
                    self.since(version::READ_ONLY, count(Use::ReadOnly)),
                    self.since(version::WRITE_ONLY, count(Use::WriteOnly)),
                ];
                operands.extend(counts.into_iter().flatten().chain(references));
                self.calls(function, &mut operands)
            }
        };
        self.out.record_with(&self.abbreviations, code, &operands);
    }

    /// Adds the edges, and returns the code of the record that holds them.
    fn calls(&self, function: &FunctionSummary, operands: &mut Vec<u64>) -> u64 {
        let by_frequency = !self.is_combined() && function.calls.iter().any(|call| call.relative_frequency != 0);
        for call in &function.calls {
            let (weight, bits) = match by_frequency {
                true => (call.relative_frequency, EDGE_FREQUENCY_BITS),
                false => (call.hotness.into(), EDGE_HOTNESS_BITS),
            };
            let word = u64::from(weight) | u64::from(call.is_tail) << bits;
            operands.extend(self.numbers.get(&call.callee).into_iter().flat_map(|&callee| [callee, word]));
        }
        match (self.is_combined(), by_frequency) {
            (true, _) => code::COMBINED_PROFILE,
            (_, true) => code::FUNCTION_FREQUENCY,
            _ => code::FUNCTION_PROFILE,
        }
    }

    fn type_uses(&mut self, function: &FunctionSummary) {
        self.unless_empty(code::TYPE_TESTS, &function.type_tests);
        for (code, calls) in (code::ASSUMED_CALLS..).zip(&function.virtual_calls) {
            let records = calls.iter().map(|call| [&[call.type_id, call.offset][..], &call.arguments].concat());
            match code {
                code::ASSUMED_CALLS | code::CHECKED_CALLS => {
                    self.unless_empty(code, &records.flatten().collect::<Vec<_>>())
                }
                _ => records.for_each(|operands| self.out.record(code, &operands)),
            }
        }
    }

    fn parameter_accesses(&mut self, function: &FunctionSummary) {
        let mut operands = Vec::new();
        for access in &function.parameters {
            operands
                .extend([access.parameter].into_iter().chain(range(access.range)).chain([access.calls.len() as u64]));
            for (callee, parameter, offsets) in &access.calls {
                let number = self.numbers.get(callee).copied().unwrap_or(0);
                let callee = if self.release.has(Format::AccessesByGuid) { *callee } else { number };
                operands.extend([*parameter, callee].into_iter().chain(range(*offsets)));
            }
        }
        self.unless_empty(code::PARAMETER_ACCESSES, &operands);
    }

    fn memory_profile(&mut self, function: &FunctionSummary) {
        let is_combined = self.is_combined();
        let positions = |stack: &[u64]| stack.iter().map(|frame| self.frames[frame]).collect::<Vec<u64>>();
        for site in &function.call_sites {
            let callee = [site.callee.and_then(|callee| self.numbers.get(&callee)).copied().unwrap_or(0)];
            let (stack, counts) = (positions(&site.stack), [site.stack.len() as u64, site.clones.len() as u64]);
            match is_combined {
                true => {
                    self.out.record(code::COMBINED_CALL_SITE, &[&callee[..], &counts, &stack, &site.clones].concat())
                }
                false => self.out.record(code::CALL_SITE, &[&callee[..], &stack].concat()),
            }
        }
        for allocation in &function.allocations {
            let is_counted = is_combined || self.version >= version::COUNTED_CONTEXTS;
            let mut operands = Vec::from_iter(is_counted.then_some(allocation.contexts.len() as u64));
            operands.extend(is_combined.then_some(allocation.versions.len() as u64));
            for (kind, stack) in &allocation.contexts {
                operands.extend([*kind, stack.len() as u64].into_iter().chain(positions(stack)));
            }
            operands.extend(allocation.versions.iter().filter(|_| is_combined));
            self.out.record(if is_combined { code::COMBINED_ALLOCATION } else { code::ALLOCATION }, &operands);
        }
    }

    fn type_id(&mut self, type_id: &TypeIdSummary) {
        let mut operands = [&self.string(&type_id.name)[..], &[type_id.kind], &type_id.fields].concat();
        for slot in &type_id.slots {
            let [start, len] = self.string(&slot.single_implementation);
            operands.extend([slot.offset, slot.kind, start, len, slot.by_arguments.len() as u64]);
            for (arguments, resolution) in &slot.by_arguments {
                operands.extend([arguments.len() as u64].iter().chain(arguments).chain(resolution));
            }
        }
        self.out.record(code::TYPE_ID, &operands);
    }
}
