//! Parses the entities that a module is a list of.

use std::sync::atomic::{AtomicBool, Ordering};

use llconv_ir::{AsmFragment, Comdat, ComdatId, DataLayout, Feature, Release, Releases, Selection, limits, parallel};

use super::error::{Parse, beyond_limit};
use super::parser::Parser;
use super::symbols::{Earlier, Label};
use super::tail::{Extent, Tail};
use crate::dialect::{Accepted, Syntax};

/// The first release that understands a specification in a data layout.
fn first_release_with(specification: &[u8]) -> Release {
    match specification {
        [b'S', ..] => Release::V3_0,
        [b'm', b':', ..] => Release::V3_5,
        [b'n', b'i', ..] => Release::V4,
        [b'A', ..] => Release::V5,
        [b'P', ..] => Release::V7,
        [b'p', ..] if specification.iter().filter(|&&byte| byte == b':').count() > 3 => Release::V7,
        [b'F', ..] => Release::V9,
        [b'G', ..] => Release::V12,
        _ => Release::OLDEST,
    }
}

impl<'a> Parser<'a> {
    pub fn module(&mut self) -> Parse<()> {
        if self.has(Feature::StructuralTypes) {
            self.structural_definitions()?;
        } else if let Some(extent @ Extent { start, .. }) = Extent::of(self.text) {
            self.share_node_ids(extent);
            let (text, dialect, wanted, has_failed) = (self.text, self.dialect, self.wanted, AtomicBool::new(false));
            let read_head = || self.entities(start).inspect_err(|_| has_failed.store(true, Ordering::Relaxed));
            let (head, tail) =
                parallel::join(text.len(), read_head, || Tail::read(text, dialect, wanted, extent, &has_failed));
            head?;
            if let Some(tail) = tail.filter(|_| self.position == start) {
                self.join_tail(tail)?;
            }
        }
        self.entities(self.text.len())?;
        self.finish()
    }

    /// The entities that start before `end`.
    fn entities(&mut self, end: usize) -> Parse<()> {
        while self.position < end {
            self.entity()?;
            self.check_up_references()?;
        }
        Ok(())
    }

    fn entity(&mut self) -> Parse<()> {
        llconv_ir::limits::tick();
        let at = self.position;
        match self.peek() {
            b'!' => self.metadata_definition(),
            b'^' => self.summary_entry(),
            b'$' => self.comdat_definition(),
            b'@' => {
                let label = self.label()?;
                self.expect(b'=')?;
                self.global_definition(Some(label), at)
            }
            b'%' | b'"' => {
                let label = self.local_label()?;
                self.expect(b'=')?;
                self.expect_keyword("type")?;
                self.any_type_definition(Some(label), at)
            }
            _ => self.keyword_entity(at),
        }
    }

    fn keyword_entity(&mut self, at: usize) -> Parse<()> {
        if self.eat_keyword("define") {
            self.function(true, at)
        } else if self.eat_keyword("declare") {
            self.function(false, at)
        } else if self.eat_feature("attributes", Feature::AttributeGroups)? {
            self.attribute_group()
        } else if self.eat_keyword("target") {
            self.target()
        } else if self.eat_feature("source_filename", Feature::SourceFilename)? {
            self.expect(b'=')?;
            self.owned_string().map(|name| self.module.source_filename = Some(name))
        } else if self.eat_keyword("module") {
            self.module_asm()
        } else if self.eat_feature("deplibs", Accepted::DependentLibraries)? {
            self.dependent_libraries()
        } else if self.eat_feature("type", Accepted::Version1Forms)? {
            self.any_type_definition(None, at)
        } else if self.skip_use_list_order()? {
            Ok(())
        } else {
            self.global_definition(None, at)
        }
    }

    fn any_type_definition(&mut self, written: Option<Label<'a>>, at: usize) -> Parse<()> {
        if self.has(Feature::StructuralTypes) {
            return self.skip_structural_definition();
        }
        let label = written.unwrap_or(Label::Number(self.types.next_number));
        if let Label::Number(number) = label {
            self.types.next_number = number.saturating_add(1);
        }
        self.type_definition(label, at)
    }

    fn target(&mut self) -> Parse<()> {
        let is_triple = self.eat_keyword("triple");
        if !is_triple && !self.eat_keyword("datalayout") {
            return Err(self.expected("`triple` or `datalayout`"));
        }
        self.expect(b'=')?;
        let (at, text) = (self.position, self.owned_string()?);
        if is_triple {
            self.module.triple = text;
            return Ok(());
        }
        if text.len() > limits::DATA_LAYOUT {
            return Err(beyond_limit(
                at,
                format!("a data layout is longer than the limit of {} bytes", limits::DATA_LAYOUT),
            ));
        }
        let first = text.split(|&byte| byte == b'-').map(first_release_with).max().unwrap_or(Release::OLDEST);
        // Up to 3.4 a layout is kept as a string, whatever it says.
        if !self.dialect.strict || self.dialect.release >= Release::V3_5 {
            self.require_form(Releases { first, last: Release::LATEST }, at, "this data layout")?;
        }
        self.data_layout = DataLayout::parse(&text, self.dialect.release);
        self.module.data_layout = text;
        Ok(())
    }

    fn module_asm(&mut self) -> Parse<()> {
        self.expect_keyword("asm")?;
        let (at, mut properties) = (self.position, Vec::new());
        if self.eat(b'(') {
            self.require_form(Feature::AsmProperties, at, "module assembly with properties")?;
            self.list_until(b')', |parser| {
                let key = parser.field_name().ok_or_else(|| parser.expected("a property and `:`"))?;
                parser.owned_string().map(|value| properties.push((key.to_vec(), value)))
            })?;
        }
        if self.module.asm.last().is_none_or(|last| last.properties != properties) {
            self.module.asm.push(AsmFragment { text: Vec::new(), properties });
        }
        loop {
            let line = self.string()?;
            let ends_lines = self.has(Syntax::TerminatedAsm);
            if let Some(AsmFragment { text, .. }) = self.module.asm.last_mut() {
                text.extend((!ends_lines && !text.is_empty()).then_some(b'\n'));
                text.extend_from_slice(&line);
                text.extend((ends_lines && text.last().is_some_and(|&last| last != b'\n')).then_some(b'\n'));
            }
            if self.peek() != b'"' || self.has(Accepted::Version1Forms) {
                return Ok(());
            }
            self.require_form(Feature::AsmProperties, self.position, "module assembly of several strings")?;
        }
    }

    fn dependent_libraries(&mut self) -> Parse<()> {
        self.expect(b'=')?;
        self.expect(b'[')?;
        self.list_until(b']', |parser| {
            let library = parser.owned_string()?;
            if parser.has(Feature::DependentLibraries) {
                parser.module.dependent_libraries.push(library);
            }
            Ok(())
        })
    }

    pub fn comdat_named(&mut self, label: Label<'a>, at: usize) -> ComdatId {
        self.comdats.get(&label).unwrap_or_else(|| {
            let id = self.module.comdats.push(Comdat { name: label.name().to_vec(), selection: Selection::Any });
            self.comdats.add_use(label, id, at);
            id
        })
    }

    fn comdat_definition(&mut self) -> Parse<()> {
        let (at, label) = (self.position, self.label()?);
        self.expect(b'=')?;
        self.require(Feature::Comdats, self.position)?;
        self.expect_keyword("comdat")?;
        let selection = if self.eat_feature("noduplicates", Syntax::NoDuplicates)?
            || self.eat_feature("nodeduplicate", Accepted::NoDeduplicate)?
        {
            Selection::NoDeduplicate
        } else {
            self.expect_from("a kind of selection, such as `any`", Selection::from_keyword)?
        };
        let id = self.comdat_named(label.clone(), at);
        self.module.comdats[id].selection = selection;
        if let Earlier::Defined(_) = self.comdats.claim(&label) { self.redefinition(at) } else { Ok(()) }
    }

    /// The order of uses means nothing to a program.
    pub fn skip_use_list_order(&mut self) -> Parse<bool> {
        if self.eat_feature("uselistorder_bb", Accepted::UseListOrders)? {
            self.label()?;
            self.expect(b',')?;
            self.label()?;
        } else if self.eat_feature("uselistorder", Accepted::UseListOrders)? {
            self.typed_value()?;
        } else {
            return Ok(false);
        }
        self.expect(b',')?;
        self.expect(b'{')?;
        self.list_until(b'}', |parser| parser.unsigned::<u32>().map(drop)).map(|()| true)
    }
}
