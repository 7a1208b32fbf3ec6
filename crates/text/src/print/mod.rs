//! Prints a module as its own release's `llvm-dis` does.
//!
//! Everything is numbered first. Globals and runs of metadata are then formatted independently of each other.

#[macro_use]
mod writer;

mod attributes;
mod comments;
mod constants;
mod descriptors;
mod excerpt;
mod function;
mod globals;
mod instruction;
mod metadata;
mod numbering;
mod summary;
mod type_names;
mod type_search;

use std::io::{self, Write};
use std::mem;
use std::ops::Range;

use llconv_ir::summary::SummaryFeature;
use llconv_ir::{Global, GlobalId, GlobalKind, Module, parallel};

pub use attributes::attributes_in_order;
pub use excerpt::{Excerpt, Excerpts};
use writer::{Context, Tables, Writer};

/// About how many lines one task formats.
const TASK_LINES: usize = 500;

/// Prints `module` in the dialect of its release. `module_id` goes into the first line's comment.
///
/// Fails with [`io::ErrorKind::InvalidData`], perhaps after some output, if shared parts of a constant or type would
/// unfold beyond [`llconv_ir::limits::UNFOLDED`], the text would outgrow the module's allowance,
/// or a debug field holds the wrong kind of metadata.
pub fn print(module: &Module, module_id: &[u8], out: &mut dyn Write) -> io::Result<()> {
    let lines = module.metadata.count() + module.globals.iter().map(|(_, global)| line_count(global)).sum::<usize>();
    let tables = Tables::new(module, lines);
    let context = Context::new(module, module_id, &tables);
    let parts = outline(&context);
    let tasks = split_into_tasks(module, &parts);
    let format = |task: &&[Part], buffer: &mut Vec<u8>| {
        let mut writer = Writer::new(&context, mem::take(buffer));
        task.iter().for_each(|part| writer.part(part));
        context.count_printed(&writer.out);
        *buffer = writer.out;
    };
    parallel::stream(lines, &tasks, format, |text| context.check().and_then(|()| out.write_all(text)))
}

/// A stretch of the output.
enum Part {
    Header,
    BlankLine,
    Global(GlobalId),
    /// Attribute groups and named metadata.
    Tables,
    /// The metadata nodes with these numbers.
    Nodes(Range<usize>),
    Summary,
}

fn line_count(global: &Global) -> usize {
    1 + global.body().map_or(0, |body| body.insts.len())
}

/// Variables, aliases, ifuncs and functions are printed, searched and numbered in that order.
fn section(global: &Global) -> u8 {
    match global.kind {
        GlobalKind::Variable(_) => 0,
        GlobalKind::Alias(_) => 1,
        GlobalKind::IFunc(_) => 2,
        GlobalKind::Function(_) => 3,
    }
}

fn outline(context: &Context<'_>) -> Vec<Part> {
    let mut parts = vec![Part::Header];
    let mut previous = None;
    for &id in &context.globals {
        let global = &context.module.globals[id];
        if previous.replace(section(global)) != Some(section(global)) || global.function().is_some() {
            parts.push(Part::BlankLine);
        }
        parts.push(Part::Global(id));
    }
    parts.push(Part::Tables);
    let count = context.numbers.nodes.len();
    parts.extend((count > 0).then_some(Part::BlankLine));
    parts.extend((0..count).step_by(TASK_LINES).map(|start| Part::Nodes(start..count.min(start + TASK_LINES))));
    parts.push(Part::Summary);
    parts
}

fn split_into_tasks<'a>(module: &Module, parts: &'a [Part]) -> Vec<&'a [Part]> {
    let mut lines = 0;
    let ends_task = |part: &Part| {
        lines += match part {
            Part::Global(id) => line_count(&module.globals[*id]),
            Part::Nodes(range) => range.len(),
            _ => 0,
        };
        let is_full = lines >= TASK_LINES;
        if is_full {
            lines = 0;
        }
        is_full
    };
    parts.split_inclusive(ends_task).collect()
}

impl Writer<'_> {
    fn part(&mut self, part: &Part) {
        match part {
            Part::Header => self.header(),
            Part::BlankLine => put!(self, "\n"),
            Part::Global(id) => self.global(*id),
            Part::Tables => {
                self.attribute_groups();
                self.named_metadata();
            }
            Part::Nodes(range) => range.clone().for_each(|number| self.node_definition(number)),
            Part::Summary => {
                let (index, is_printed) = (self.module.summary.as_deref(), self.has(SummaryFeature::Text));
                index
                    .into_iter()
                    .filter(|index| is_printed && !index.modules.is_empty())
                    .for_each(|index| self.index(index));
            }
        }
    }
}
