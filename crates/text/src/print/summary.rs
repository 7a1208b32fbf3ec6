//! Prints a ThinLTO summary, or a combined index.

use hashbrown::HashMap;
use llconv_ir::Visibility;
use llconv_ir::summary::{
    self, Details, Devirtualization, Entry, Flag, FunctionSummary, Guid, Index, Summary, SummaryFeature, TypeIdSummary,
    Use, VirtualCall,
};

use super::writer::{Piece, Quoted, Writer, escape_byte};
use crate::dialect::Syntax;

/// The number after the `^` of each entry.
#[derive(Default)]
struct Slots {
    modules: Vec<usize>,
    values: HashMap<Guid, usize>,
    tables: Vec<usize>,
    type_ids: HashMap<Guid, usize>,
    count: usize,
}

impl Slots {
    fn next(&mut self) -> usize {
        self.count += 1;
        self.count - 1
    }

    fn value(&self, guid: Guid) -> (&'static str, usize) {
        ("^", self.values.get(&guid).copied().unwrap_or(0))
    }
}

/// LLVM escapes nothing in these names. Only what would not read back, or would steer a terminal, is escaped here.
struct Verbatim<'a>(&'a [u8]);

impl Piece for Verbatim<'_> {
    fn put(self, writer: &mut Writer<'_>) {
        writer.out.push(b'"');
        for &byte in self.0 {
            if byte.is_ascii_control() || b"\"\\".contains(&byte) {
                escape_byte(&mut writer.out, byte)
            } else {
                writer.out.push(byte)
            }
        }
        writer.out.push(b'"');
    }
}

fn keyword(table: &[&'static str], number: impl Into<u64>) -> &'static str {
    usize::try_from(number.into()).ok().and_then(|position| table.get(position)).unwrap_or(&table[0])
}

/// As LLVM prints it: with its last offset.
fn range((start, end): (i64, i64)) -> impl Piece {
    (("[", start, ", "), end.wrapping_sub(1), "]")
}

impl Writer<'_> {
    pub fn index(&mut self, index: &Index) {
        let mut modules: Vec<usize> = (0..index.modules.len()).collect();
        if self.has(Syntax::SortedModulePaths) {
            modules.sort_by_key(|&position| &index.modules[position].path);
        }
        let mut type_ids: Vec<_> =
            index.type_ids.iter().map(|type_id| (summary::guid(&type_id.name), type_id)).collect();
        type_ids.sort_by_key(|type_id| type_id.0);
        let mut slots = self.slots(index, &modules, &type_ids);

        put!(self, "\n");
        for (slot, module) in modules.iter().map(|&position| &index.modules[position]).enumerate() {
            let path = module.path.as_deref().unwrap_or(self.context.module_id);
            put!(self, "^", slot, " = module: (path: ", Quoted(if path.is_empty() { b"[Regular LTO]" } else { path }));
            self.field(", hash", module.hash, |writer, word| put!(writer, word));
            put!(self, ")\n");
        }
        index.values.iter().for_each(|(&guid, entry)| self.entry(guid, entry, &slots));
        type_ids.into_iter().for_each(|(guid, type_id)| self.type_id(guid, type_id, &slots));
        for ((name, points), &slot) in index.compatible_tables.iter().zip(&slots.tables) {
            put!(self, "^", slot, " = typeidCompatibleVTable: (name: ", Verbatim(name), ", summary: (");
            self.list(points.iter().map(|&(offset, table)| (("(offset: ", offset, ", "), slots.value(table), ")")));
            put!(self, ")) ; guid = ", summary::guid(name), "\n");
        }
        if self.has(SummaryFeature::FlagsAndCountInText) {
            if index.flags != 0 {
                put!(self, "^", slots.next(), " = flags: ", index.flags, "\n");
            }
            put!(self, "^", slots.next(), " = blockcount: ", index.block_count, "\n");
        }
    }

    fn slots(&self, index: &Index, modules: &[usize], type_ids: &[(Guid, &TypeIdSummary)]) -> Slots {
        let mut slots = Slots { modules: vec![0; modules.len()], ..Slots::default() };
        modules.iter().for_each(|&position| slots.modules[position] = slots.next());
        slots.values = index.values.keys().map(|&guid| (guid, slots.next())).collect();
        for name in index.compatible_tables.keys() {
            let slot = slots.next();
            slots.tables.push(slot);
            // Those releases cannot parse what they print here, so a translation is spared it.
            if !index.is_remade && self.has(Syntax::TypesTakeSlotsOfNamesakes) {
                slots.values.insert(summary::guid(name), slot);
            }
        }
        slots.type_ids = type_ids.iter().map(|type_id| (type_id.0, slots.next())).collect();
        slots
    }

    /// `label: (item, item)`, unless there are no items.
    fn field<T>(&mut self, label: &str, items: impl IntoIterator<Item = T>, put: impl FnMut(&mut Self, T)) {
        let mut items = items.into_iter().peekable();
        if items.peek().is_some() {
            put!(self, label, ": (");
            self.separated(", ", items, put);
            put!(self, ")");
        }
    }

    fn numbers(&mut self, label: &str, numbers: &[u64]) {
        put!(self, label, ": (");
        self.list(numbers.iter().copied());
        put!(self, ")");
    }

    fn summary_flags(&mut self, table: &[Flag], word: u64) {
        let release = self.release;
        self.list(table.iter().filter(|flag| release.has(flag.releases)).map(|flag| {
            let is_import_kind = flag.name == summary::IMPORTS_DECLARATION.name;
            let values = if is_import_kind { ["definition", "declaration"] } else { ["0", "1"] };
            (flag.name, ": ", values[usize::from(flag.is_in(word))])
        }));
    }

    fn entry(&mut self, guid: Guid, entry: &Entry, slots: &Slots) {
        let is_named = !entry.name.is_empty();
        put!(self, slots.value(guid), " = gv: (");
        put!(self, is_named.then_some(("name: ", Verbatim(&entry.name))), (!is_named).then_some(("guid: ", guid)));
        self.field(", summaries", &entry.summaries, |writer, summary| writer.summary(summary, slots));
        put!(self, ")", is_named.then_some((" ; guid = ", guid)), "\n");
    }

    fn summary(&mut self, summary: &Summary, slots: &Slots) {
        let kind = match summary.details {
            Details::Function(_) => "function",
            Details::Variable { .. } => "variable",
            Details::Alias(_) => "alias",
        };
        let module = slots.modules.get(summary.module).copied().unwrap_or(0);
        put!(self, kind, ": (module: ^", module, ", flags: (linkage: ", summary.linkage().keyword(), ", ");
        if self.has(SummaryFeature::Visibility) {
            let number = summary.flags >> summary::VISIBILITY_SHIFT & 3;
            let visibility = Visibility::from_code(number).unwrap_or(Visibility::Default);
            put!(self, "visibility: ", visibility.keyword(), ", ");
        }
        self.summary_flags(summary::VALUE_FLAGS, summary.flags);
        put!(self, ")");
        match &summary.details {
            Details::Function(function) => self.function_summary(function, slots),
            Details::Variable { flags, functions } => self.variable_summary(*flags, functions, slots),
            Details::Alias(Some(aliasee)) => put!(self, ", aliasee: ", slots.value(*aliasee)),
            Details::Alias(None) => put!(self, ", aliasee: null"),
        }
        self.field(", refs", &summary.references, |writer, &(guid, usage)| {
            let usage = match usage {
                Use::Any => "",
                Use::ReadOnly => "readonly ",
                Use::WriteOnly => "writeonly ",
            };
            put!(writer, usage, slots.value(guid));
        });
        put!(self, ")");
    }

    fn variable_summary(&mut self, flags: u64, functions: &[(Guid, u64)], slots: &Slots) {
        if self.has(SummaryFeature::ReadOnly) {
            put!(self, ", varFlags: (");
            self.summary_flags(summary::VARIABLE_FLAGS, flags);
            if !functions.is_empty() && self.has(summary::CONSTANT.releases) {
                put!(self, ", vcall_visibility: ", flags >> summary::VCALL_VISIBILITY_SHIFT & 3);
            }
            put!(self, ")");
        }
        self.field(", vTableFuncs", functions, |writer, &(function, offset)| {
            put!(writer, "(virtFunc: ", slots.value(function), ", offset: ", offset, ")")
        });
    }

    fn function_summary(&mut self, function: &FunctionSummary, slots: &Slots) {
        put!(self, ", insts: ", function.instructions);
        let overlooked = summary::NO_INLINE.when(self.has(Syntax::NoInlineAloneUnprinted));
        if function.flags & summary::known_flags(summary::FUNCTION_FLAGS, self.release) & !overlooked != 0 {
            put!(self, ", funcFlags: (");
            self.summary_flags(summary::FUNCTION_FLAGS, function.flags);
            put!(self, ")");
        }
        self.field(", calls", &function.calls, |writer, call| {
            put!(writer, "(callee: ", slots.value(call.callee));
            match (call.hotness, call.relative_frequency) {
                (0, 0) => {}
                (0, frequency) => put!(writer, ", relbf: ", frequency),
                (hotness, _) => put!(writer, ", hotness: ", keyword(&summary::HOTNESS, hotness)),
            }
            put!(writer, call.is_tail.then_some(", tail: 1"), ")");
        });
        self.type_uses(function, slots);
        self.memory_profile(function, slots);
        self.field(", params", &function.parameters, |writer, access| {
            put!(writer, "(param: ", access.parameter, ", offset: ", range(access.range));
            writer.field(", calls", &access.calls, |writer, &(callee, parameter, offsets)| {
                put!(
                    writer,
                    "(callee: ",
                    slots.value(callee),
                    ", param: ",
                    parameter,
                    ", offset: ",
                    range(offsets),
                    ")"
                )
            });
            put!(writer, ")");
        });
    }

    fn type_uses(&mut self, function: &FunctionSummary, slots: &Slots) {
        let tests = (!function.type_tests.is_empty()).then_some(None);
        let lists = function.virtual_calls.iter().enumerate().filter(|list| !list.1.is_empty()).map(Some);
        self.field(", typeIdInfo", tests.into_iter().chain(lists), |writer, list| match list {
            None => writer.field("typeTests", &function.type_tests, |writer, guid| match slots.type_ids.get(guid) {
                Some(&slot) => put!(writer, "^", slot),
                None => put!(writer, *guid),
            }),
            Some((position, calls)) => writer.field(summary::VIRTUAL_CALL_LISTS[position], calls, |writer, call| {
                writer.virtual_call(call, position >= 2, slots)
            }),
        });
    }

    fn virtual_call(&mut self, call: &VirtualCall, is_constant: bool, slots: &Slots) {
        let is_enclosed = is_constant && self.has(Syntax::EnclosedConstantCalls);
        put!(self, is_enclosed.then_some("("), "vFuncId: (");
        match slots.type_ids.get(&call.type_id) {
            Some(&slot) => put!(self, "^", slot),
            None => put!(self, "guid: ", call.type_id),
        }
        put!(self, ", offset: ", call.offset, ")");
        self.field(", args", &call.arguments, |writer, &argument| put!(writer, argument));
        put!(self, is_enclosed.then_some(")"));
    }

    fn memory_profile(&mut self, function: &FunctionSummary, slots: &Slots) {
        self.field(", allocs", &function.allocations, |writer, allocation| {
            put!(writer, "(versions: (");
            writer.list(allocation.versions.iter().map(|&kind| keyword(&summary::ALLOCATION_KINDS, kind)));
            put!(writer, "), memProf: (");
            writer.separated(", ", &allocation.contexts, |writer, (kind, stack)| {
                put!(writer, "(type: ", keyword(&summary::ALLOCATION_KINDS, *kind));
                writer.numbers(", stackIds", stack);
                put!(writer, ")");
            });
            put!(writer, "))");
        });
        self.field(", callsites", &function.call_sites, |writer, site| {
            put!(
                writer,
                "(callee: ",
                site.callee.map(|callee| slots.value(callee)),
                site.callee.is_none().then_some("null")
            );
            writer.numbers(", clones", &site.clones);
            writer.numbers(", stackIds", &site.stack);
            put!(writer, ")");
        });
    }

    fn type_id(&mut self, guid: Guid, type_id: &TypeIdSummary, slots: &Slots) {
        put!(self, "^", slots.type_ids[&guid], " = typeid: (name: ", Verbatim(&type_id.name));
        put!(self, ", summary: (typeTestRes: (kind: ", keyword(&summary::TYPE_TEST_KINDS, type_id.kind));
        for (position, (name, value)) in summary::TYPE_TEST_FIELDS.into_iter().zip(type_id.fields).enumerate() {
            put!(self, (position == 0 || value != 0).then_some(((", ", name, ": "), value)));
        }
        put!(self, ")");
        self.field(", wpdResolutions", &type_id.slots, Self::devirtualization);
        put!(self, ")) ; guid = ", guid, "\n");
    }

    fn devirtualization(&mut self, slot: &Devirtualization) {
        let kind = keyword(&summary::DEVIRTUALIZATION_KINDS, slot.kind);
        put!(self, "(offset: ", slot.offset, ", wpdRes: (kind: ", kind);
        put!(self, (kind == "singleImpl").then_some((", singleImplName: ", Verbatim(&slot.single_implementation))));
        self.field(", resByArg", &slot.by_arguments, |writer, &(ref arguments, [kind, info, byte, bit])| {
            let kind = keyword(&summary::BY_ARGUMENT_KINDS, kind);
            writer.numbers("args", arguments);
            put!(writer, ", byArg: (kind: ", kind, kind.ends_with("RetVal").then_some((", info: ", info)));
            put!(writer, (byte != 0 || bit != 0).then_some(((", byte: ", byte), (", bit: ", bit))), ")");
        });
        put!(self, "))");
    }
}
