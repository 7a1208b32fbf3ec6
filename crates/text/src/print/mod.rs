//! Prints a module as its own release's `llvm-dis` does.
//!
//! Globals and runs of metadata are formatted independently of each other. One thread numbers what each mentions, just
//! ahead of that.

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

use llconv_ir::summary::SummaryFeature;
use llconv_ir::{AttributeSetId, Global, GlobalId, GlobalKind, MdId, Module, parallel};

pub use attributes::attributes_in_order;
pub use excerpt::{Excerpt, Excerpts};
use numbering::Walk;
use writer::{Context, Tables, Writer};

/// About how many lines one task formats.
const TASK_LINES: usize = 250;

const CACHE_LINE: usize = 64;

/// Prints `module` in the dialect of its release. `module_id` goes into the first line's comment.
///
/// Fails with [`io::ErrorKind::InvalidData`], perhaps after some output, if shared parts of a constant or type would
/// unfold beyond [`llconv_ir::limits::UNFOLDED`], the text would outgrow the module's allowance,
/// or a debug field holds the wrong kind of metadata.
pub fn print(module: &Module, module_id: &[u8], out: &mut dyn Write) -> io::Result<()> {
    let (tables, mut walk) = Tables::new(module);
    let context = Context::new(module, module_id, &tables);
    print_parts(&context, &global_parts(&context), out, &mut |id| walk.global(id))?;
    print_parts(&context, &closing_parts(&walk), out, &mut |_| {})
}

/// `prepare` sees each global, in order, before it is formatted.
fn print_parts(
    context: &Context<'_>,
    parts: &[Part<'_>],
    out: &mut dyn Write,
    prepare: &mut dyn FnMut(GlobalId),
) -> io::Result<()> {
    let line_count = |part: &Part<'_>| part.line_count(context.module);
    let tasks = parallel::runs_of(parts, TASK_LINES, line_count).inspect(|task| {
        let globals = task.iter().filter_map(|part| if let Part::Global(id) = *part { Some(id) } else { None });
        globals.for_each(&mut *prepare);
    });
    let format = |task: &[Part<'_>], buffer: &mut Vec<u8>| {
        // Another core has read it. Its cache lines are won back much sooner all at once than as the text reaches them.
        buffer.iter_mut().step_by(CACHE_LINE).for_each(|byte| *byte = 0);
        buffer.clear();
        // Few functions are long, and each buffer would in time have room for the longest.
        buffer.shrink_to(256 * TASK_LINES);
        let mut writer = Writer::new(context, mem::take(buffer));
        task.iter().for_each(|part| writer.part(part));
        context.count_printed(&writer.out);
        *buffer = writer.out;
    };
    let lines = parts.iter().map(line_count).sum();
    parallel::stream(lines, tasks, format, |text| context.check().and_then(|()| out.write_all(text)))
}

/// A stretch of the output.
enum Part<'a> {
    Header,
    BlankLine,
    Global(GlobalId),
    /// Attribute groups and named metadata.
    Tables(&'a [AttributeSetId]),
    /// Metadata nodes, and the number of the first.
    Nodes(usize, &'a [MdId]),
    Summary,
}

impl Part<'_> {
    fn line_count(&self, module: &Module) -> usize {
        match *self {
            Part::Global(id) => 1 + module.globals[id].body().map_or(0, |body| body.insts.len()),
            Part::Nodes(_, nodes) => nodes.len(),
            _ => 0,
        }
    }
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

fn global_parts(context: &Context<'_>) -> Vec<Part<'static>> {
    let mut parts = vec![Part::Header];
    let mut previous = None;
    for &id in &context.globals {
        let global = &context.module.globals[id];
        if previous.replace(section(global)) != Some(section(global)) || global.function().is_some() {
            parts.push(Part::BlankLine);
        }
        parts.push(Part::Global(id));
    }
    parts
}

fn closing_parts<'w>(walk: &'w Walk<'_>) -> Vec<Part<'w>> {
    let mut parts = vec![Part::Tables(&walk.groups)];
    parts.extend((!walk.nodes.is_empty()).then_some(Part::BlankLine));
    parts.extend(
        (0..).step_by(TASK_LINES).zip(walk.nodes.chunks(TASK_LINES)).map(|(first, run)| Part::Nodes(first, run)),
    );
    parts.push(Part::Summary);
    parts
}

impl Writer<'_> {
    fn part(&mut self, part: &Part<'_>) {
        match *part {
            Part::Header => self.header(),
            Part::BlankLine => put!(self, "\n"),
            Part::Global(id) => self.global(id),
            Part::Tables(groups) => {
                self.attribute_groups(groups);
                self.named_metadata();
            }
            Part::Nodes(first, nodes) => {
                self.module.metadata.prefetch(nodes);
                (first..).zip(nodes).for_each(|(number, &id)| self.node_definition(number, id))
            }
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
