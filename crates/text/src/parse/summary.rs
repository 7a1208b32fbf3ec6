//! Parses the entries of a ThinLTO summary, or of a combined index.
//!
//! Each is first read as nested lists of labelled items, because it may name entries that come later. As LLVM's `opt`
//! skips them unread, an unknown label or an entry that is missing is no error.

use std::borrow::Cow;

use hashbrown::HashMap;
use llconv_ir::summary::{
    self, Allocation, Call, CallSite, Details, Devirtualization, Flag, FunctionSummary, Guid, Index, IndexKind,
    ModulePath, ParameterAccess, Summary, SummaryFeature, TypeIdSummary, Use, VirtualCall,
};
use llconv_ir::{Linkage, Visibility};

use super::cursor::is_name_byte;
use super::error::Parse;
use super::parser::Parser;
use super::symbols::Label;

/// `label: value`, or a value alone.
pub(super) struct Item<'a> {
    label: &'a [u8],
    value: Value<'a>,
}

enum Value<'a> {
    /// A negative one is in two's complement.
    Number(u64),
    Word(&'a [u8]),
    String(Cow<'a, [u8]>),
    Slot(u32),
    List(Vec<Item<'a>>),
}

static ABSENT: Item<'static> = Item { label: b"", value: Value::Word(b"") };

impl<'a> Item<'a> {
    fn items(&self) -> &[Item<'a>] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    fn is(&self, label: &str) -> bool {
        self.label == label.as_bytes()
    }

    fn get(&self, label: &str) -> &Item<'a> {
        self.items().iter().find(|item| item.is(label)).unwrap_or(&ABSENT)
    }

    fn each<T>(&self, label: &str, read: impl FnMut(&Item<'a>) -> Option<T>) -> Vec<T> {
        self.get(label).items().iter().filter_map(read).collect()
    }

    fn number(&self) -> u64 {
        if let Value::Number(number) = self.value { number } else { 0 }
    }

    fn numbers(&self) -> Vec<u64> {
        self.items().iter().map(Item::number).collect()
    }

    fn text(&self) -> &[u8] {
        match &self.value {
            Value::Word(word) => word,
            Value::String(string) => string,
            _ => b"",
        }
    }

    fn position_in(&self, table: &[&str]) -> u64 {
        table.iter().position(|word| !word.is_empty() && word.as_bytes() == self.text()).unwrap_or(0) as u64
    }

    fn flags(&self, table: &[Flag]) -> u64 {
        let is_set = |item: &Item<'_>| item.number() != 0 || item.text() == b"declaration";
        table.iter().map(|flag| flag.when(is_set(self.get(flag.name)))).sum()
    }

    fn range(&self) -> (i64, i64) {
        let bound = |position: usize| self.items().get(position).map_or(0, Item::number) as i64;
        (bound(0), bound(1).wrapping_add(1))
    }
}

impl<'a> Parser<'a> {
    /// `^0 = kind: (...)` or `^0 = kind: 1`
    pub fn summary_entry(&mut self) -> Parse<()> {
        if !self.dialect.strict {
            self.require(SummaryFeature::Text, self.position)?;
        }
        let slot = self.slot()?;
        self.expect(b'=')?;
        let label = self.field_name().ok_or_else(|| self.expected("a kind of summary entry"))?;
        let value = self.summary_value()?;
        self.summary_entries.push((slot, Item { label, value }));
        Ok(())
    }

    fn slot(&mut self) -> Parse<u32> {
        self.label().map(|label| if let Label::Number(number) = label { number } else { u32::MAX })
    }

    /// A word before a `:`, or before a `^` as in `readonly ^1`. Empty if there is none.
    fn summary_label(&mut self) -> &'a [u8] {
        let word = self.run(self.position, is_name_byte);
        if word.is_empty() || !matches!(self.byte_at(self.token_start(self.position + word.len())), b':' | b'^') {
            return b"";
        }
        self.advance(word.len());
        self.eat(b':');
        word
    }

    fn summary_item(&mut self) -> Parse<Item<'a>> {
        let label = self.summary_label();
        let tables = summary::VALUE_FLAGS.iter().chain(summary::FUNCTION_FLAGS);
        if let Some(flag) = tables.filter(|_| !self.dialect.strict).find(|flag| flag.name.as_bytes() == label) {
            self.require(flag.releases, self.position)?;
        }
        Ok(Item { label, value: self.summary_value()? })
    }

    fn summary_value(&mut self) -> Parse<Value<'a>> {
        self.spend(size_of::<Item<'_>>())?;
        Ok(match self.peek() {
            open @ (b'(' | b'[') => {
                let (mut items, close) = (Vec::new(), if open == b'(' { b')' } else { b']' });
                self.advance(1);
                self.nested(|parser| {
                    parser.list_until(close, |parser| parser.summary_item().map(|item| items.push(item)))
                })?;
                Value::List(items)
            }
            b'^' => Value::Slot(self.slot()?),
            b'"' => Value::String(self.string()?),
            b'-' => Value::Number(self.signed()? as u64),
            b'0'..=b'9' => Value::Number(self.unsigned()?),
            _ => match self.peek_word() {
                [] => return Err(self.expected("the rest of the summary entry")),
                word => {
                    self.advance(word.len());
                    Value::Word(word)
                }
            },
        })
    }

    /// Makes the index of the entries, once the globals are known.
    pub fn finish_summary(&mut self) {
        let entries = std::mem::take(&mut self.summary_entries);
        if entries.iter().all(|(_, entry)| entry.is("flags") || entry.is("blockcount")) {
            return;
        }
        let (mut index, mut slots) = (Index::default(), Slots::default());
        // GUIDs differ between releases.
        self.exact_release();
        for (slot, entry) in &entries {
            if entry.is("module") {
                let words = entry.get("hash").numbers();
                let hash = std::array::from_fn(|position| words.get(position).map_or(0, |&word| word as u32));
                slots.modules.insert(*slot, index.modules.len());
                index.modules.push(ModulePath { path: Some(entry.get("path").text().to_vec()), hash });
            } else if entry.is("gv") {
                let guid = self.guid_of_entry(entry);
                slots.values.insert(*slot, guid);
                index.values.entry(guid).or_default().name = entry.get("name").text().to_vec();
            } else {
                slots.types.insert(*slot, summary::guid(entry.get("name").text()));
            }
        }
        entries.iter().for_each(|(slot, entry)| slots.add(&mut index, *slot, entry));
        let has_summaries = index.values.values().any(|entry| !entry.summaries.is_empty());
        index.kind = match self.module.globals.order() {
            [] if has_summaries || !index.type_ids.is_empty() => IndexKind::Combined,
            _ if self.is_for_full_lto() => IndexKind::Full,
            _ => IndexKind::Thin,
        };
        self.module.summary = Some(Box::new(index));
    }

    fn guid_of_entry(&self, entry: &Item<'_>) -> Guid {
        let (module, name) = (&self.module, entry.get("name").text());
        let first = entry.get("summaries").items().first().unwrap_or(&ABSENT);
        match module.globals.find(name) {
            _ if name.is_empty() => entry.get("guid").number(),
            Some(id) => module.guid(&module.globals[id]),
            None => module.guid_of_name(name, linkage(first.get("flags"))),
        }
    }

    /// Text says so only in a module flag.
    fn is_for_full_lto(&self) -> bool {
        let (module, metadata) = (&self.module, &self.module.metadata);
        let flags = metadata.find_named(b"llvm.module.flags").into_iter().flat_map(|named| &named.operands);
        flags.flatten().any(|&flag| match *metadata.elements(flag) {
            [_, Some(key), Some(value)] if metadata.string(key) == Some(b"ThinLTO") => {
                metadata.value(value).is_some_and(|value| module.is_zero(value))
            }
            _ => false,
        })
    }
}

fn linkage(flags: &Item<'_>) -> Linkage {
    Linkage::from_keyword(flags.get("linkage").text()).unwrap_or(Linkage::External)
}

/// What each `^N` stands for.
#[derive(Default)]
struct Slots {
    modules: HashMap<u32, usize>,
    values: HashMap<u32, Guid>,
    types: HashMap<u32, Guid>,
}

fn look_up<T: Copy>(table: &HashMap<u32, T>, item: &Item<'_>) -> Option<T> {
    if let Value::Slot(slot) = item.value { table.get(&slot).copied() } else { None }
}

impl Slots {
    fn value(&self, item: &Item<'_>) -> Option<Guid> {
        look_up(&self.values, item)
    }

    fn type_id(&self, item: &Item<'_>) -> Guid {
        look_up(&self.types, item).unwrap_or(item.number())
    }

    fn add(&self, index: &mut Index, slot: u32, entry: &Item<'_>) {
        match entry.label {
            b"flags" => index.flags = entry.number(),
            b"blockcount" => index.block_count = entry.number(),
            b"gv" => {
                let summaries = entry.each("summaries", |summary| self.summary(summary));
                index.values.entry(self.values[&slot]).or_default().summaries.extend(summaries);
            }
            b"typeid" => index.type_ids.push(type_id(entry)),
            b"typeidCompatibleVTable" => {
                let points =
                    entry.each("summary", |point| Some((point.get("offset").number(), self.value(point.get(""))?)));
                index.compatible_tables.insert(entry.get("name").text().to_vec(), points);
            }
            _ => {}
        }
    }

    fn summary(&self, item: &Item<'_>) -> Option<Summary> {
        let details = match item.label {
            b"function" => Details::Function(Box::new(self.function(item))),
            b"alias" => Details::Alias(self.value(item.get("aliasee"))),
            b"variable" => {
                let flags = item.get("varFlags");
                let visibility = (flags.get("vcall_visibility").number() & 3) << summary::VCALL_VISIBILITY_SHIFT;
                let function = |slot: &Item<'_>| Some((self.value(slot.get("virtFunc"))?, slot.get("offset").number()));
                let functions = item.each("vTableFuncs", function);
                Details::Variable { flags: flags.flags(summary::VARIABLE_FLAGS) | visibility, functions }
            }
            _ => return None,
        };
        let mut references = item.each("refs", |reference| {
            let usage = match reference.label {
                b"readonly" => Use::ReadOnly,
                b"writeonly" => Use::WriteOnly,
                _ => Use::Any,
            };
            Some((self.value(reference)?, usage))
        });
        references.sort_by_key(|reference| reference.1);
        let (flags, visibility) = (item.get("flags"), item.get("flags").get("visibility"));
        let visibility = Visibility::from_keyword(visibility.text()).map_or(visibility.number() & 3, Visibility::code);
        let flags = summary::linkage_number(linkage(flags))
            | visibility << summary::VISIBILITY_SHIFT
            | flags.flags(summary::VALUE_FLAGS);
        Some(Summary { module: look_up(&self.modules, item.get("module"))?, flags, references, details })
    }

    fn function(&self, item: &Item<'_>) -> FunctionSummary {
        let types = item.get("typeIdInfo");
        FunctionSummary {
            instructions: item.get("insts").number(),
            flags: item.get("funcFlags").flags(summary::FUNCTION_FLAGS),
            calls: item.each("calls", |call| {
                Some(Call {
                    callee: self.value(call.get("callee"))?,
                    hotness: call.get("hotness").position_in(&summary::HOTNESS) as u8,
                    relative_frequency: call.get("relbf").number().min(summary::MAX_RELATIVE_FREQUENCY) as u32,
                    is_tail: call.get("tail").number() != 0,
                })
            }),
            type_tests: types.each("typeTests", |test| Some(self.type_id(test))),
            virtual_calls: summary::VIRTUAL_CALL_LISTS.map(|list| self.virtual_calls(types.get(list))),
            parameters: item.each("params", |access| {
                let calls = access.each("calls", |call| {
                    Some((self.value(call.get("callee"))?, call.get("param").number(), call.get("offset").range()))
                });
                // A call that is left out would make the access seem safer than it is.
                let (parameter, range) = (access.get("param").number(), access.get("offset").range());
                (calls.len() == access.get("calls").items().len()).then_some(ParameterAccess {
                    parameter,
                    range,
                    calls,
                })
            }),
            allocations: item.each("allocs", |allocation| {
                let kind = |item: &Item<'_>| item.position_in(&summary::ALLOCATION_KINDS);
                let context = |context: &Item<'_>| Some((kind(context.get("type")), context.get("stackIds").numbers()));
                let versions = allocation.each("versions", |version| Some(kind(version)));
                Some(Allocation { versions, contexts: allocation.each("memProf", context) })
            }),
            call_sites: item.each("callsites", |site| {
                let (clones, stack) = (site.get("clones").numbers(), site.get("stackIds").numbers());
                Some(CallSite { callee: self.value(site.get("callee")), clones, stack })
            }),
        }
    }

    /// A call with its arguments stands in parentheses, but for LLVM 7.
    fn virtual_calls(&self, list: &Item<'_>) -> Vec<VirtualCall> {
        let mut calls: Vec<VirtualCall> = Vec::new();
        for item in
            list.items().iter().flat_map(|item| if item.is("") { item.items() } else { std::slice::from_ref(item) })
        {
            if item.is("vFuncId") {
                let type_id = item.items().first().map_or(0, |first| self.type_id(first));
                calls.push(VirtualCall { type_id, offset: item.get("offset").number(), arguments: Vec::new() });
            } else if let Some(last) = calls.last_mut() {
                last.arguments = item.numbers();
            }
        }
        calls
    }
}

fn type_id(entry: &Item<'_>) -> TypeIdSummary {
    let (body, test) = (entry.get("summary"), entry.get("summary").get("typeTestRes"));
    let slots = body.each("wpdResolutions", |slot| {
        let resolution = slot.get("wpdRes");
        let by_arguments = resolution.get("resByArg").items().chunks_exact(2).map(|pair| {
            let [info, byte, bit] = ["info", "byte", "bit"].map(|label| pair[1].get(label).number());
            (pair[0].numbers(), [pair[1].get("kind").position_in(&summary::BY_ARGUMENT_KINDS), info, byte, bit])
        });
        Some(Devirtualization {
            offset: slot.get("offset").number(),
            kind: resolution.get("kind").position_in(&summary::DEVIRTUALIZATION_KINDS),
            single_implementation: resolution.get("singleImplName").text().to_vec(),
            by_arguments: by_arguments.collect(),
        })
    });
    TypeIdSummary {
        name: entry.get("name").text().to_vec(),
        kind: test.get("kind").position_in(&summary::TYPE_TEST_KINDS),
        fields: summary::TYPE_TEST_FIELDS.map(|label| test.get(label).number()),
        slots,
    }
}
