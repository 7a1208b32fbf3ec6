//! The state of a pass over the text.

use std::borrow::Cow;

use hashbrown::HashMap;
use llconv_ir::limits::Allowance;
use llconv_ir::{
    Attribute, Attributes, ComdatId, DataLayout, GlobalId, Module, Release, Releases, TypeId, Value, limits,
};

use super::alike::Alike;
use super::error::{BYTE_ORDER_MARK, Parse, beyond_limit, invalid};
use super::function::{BlockAddresses, Scope};
use super::metadata::MetadataState;
use super::structural::Structural;
use super::symbols::Symbols;
use llconv_ir::Site;

/// How a pass reads the text.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dialect {
    pub release: Release,
    /// Whether syntax that the release lacks is an error.
    pub strict: bool,
    pub typed_pointers: bool,
    pub may_switch_pointers: bool,
}

/// What the text has shown of its release.
#[derive(Clone, Copy, Debug)]
pub(super) struct Evidence {
    /// The first release that has the newest syntax met.
    pub oldest: Release,
    /// The last release that has the oldest syntax met.
    pub newest: Release,
    /// Whether `ptr` was met.
    pub opaque_pointers: bool,
}

impl Evidence {
    pub fn fits(self) -> Option<Releases> {
        (self.oldest <= self.newest).then_some(Releases { first: self.oldest, last: self.newest })
    }
}

pub(super) struct Parser<'a> {
    pub text: &'a [u8],
    /// Always at the start of a token, or at the end.
    pub position: usize,
    pub dialect: Dialect,
    pub evidence: Evidence,
    pub alike: Alike,
    pub module: Module,
    pub data_layout: DataLayout,
    /// How many types, constants and nodes are open around the position.
    depth: u32,
    /// The operands of whatever is open, innermost last.
    pub stack: Vec<Value>,

    pub types: Symbols<'a, TypeId>,
    /// What stood before the last `*` of the type just read, even if pointers are opaque.
    pub last_pointee: Option<TypeId>,
    pub structural: Structural,
    pub globals: Symbols<'a, GlobalId>,
    /// The globals in the order of their definitions.
    pub defined_globals: Vec<GlobalId>,
    pub comdats: Symbols<'a, ComdatId>,
    /// Attributes as written. A group among them is a string attribute: see `attributes::group_reference`.
    pub written_attributes: Attributes,
    pub attribute_groups: HashMap<u32, Vec<Attribute>>,
    pub metadata: MetadataState<'a>,
    pub scope: Scope<'a>,
    /// Whether any access or `alloca` states no alignment.
    pub lacks_alignments: bool,
    pub block_addresses: BlockAddresses<'a>,
    pub bundle_tags: HashMap<Cow<'a, [u8]>, u32>,
    pub summary_entries: Vec<(u32, super::summary::Item<'a>)>,

    /// The definition that this pass is to find, and its offset.
    pub wanted: Option<Site>,
    pub found: Option<usize>,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a [u8], dialect: Dialect) -> Parser<'a> {
        let mut module = Module::new(dialect.release);
        module.typed_pointers = dialect.typed_pointers;
        module.allowance = Allowance::for_input(text.len());
        let mut parser = Parser {
            text,
            position: 0,
            dialect,
            evidence: Evidence { oldest: Release::OLDEST, newest: Release::LATEST, opaque_pointers: false },
            alike: Alike::all(),
            module,
            data_layout: DataLayout::parse(b"", dialect.release),
            depth: 0,
            stack: Vec::new(),
            types: Symbols::default(),
            last_pointee: None,
            structural: Structural::default(),
            globals: Symbols::default(),
            defined_globals: Vec::new(),
            comdats: Symbols::default(),
            written_attributes: Attributes::default(),
            attribute_groups: HashMap::new(),
            metadata: MetadataState::default(),
            scope: Scope::default(),
            lacks_alignments: false,
            block_addresses: BlockAddresses::default(),
            bundle_tags: HashMap::new(),
            summary_entries: Vec::new(),
            wanted: None,
            found: None,
        };
        parser.metadata.nodes = Symbols::expecting(text.len() / "!0 = !{!0, !0, !0, !0, !0, !0, !0}".len());
        parser.advance(if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 });
        parser
    }

    /// Notes that only some releases have the token at `at`.
    #[inline]
    pub fn require(&mut self, releases: impl Into<Releases>, at: usize) -> Parse<()> {
        self.require_form(releases, at, "")
    }

    /// Notes that only some releases have `form`, a description of what stands at `at`.
    #[inline]
    pub fn require_form(&mut self, releases: impl Into<Releases>, at: usize, form: &str) -> Parse<()> {
        let releases = releases.into();
        if releases.first <= self.evidence.oldest && self.evidence.newest <= releases.last {
            return Ok(());
        }
        self.narrow(releases, at, form)
    }

    #[cold]
    fn narrow(&mut self, releases: Releases, at: usize, form: &str) -> Parse<()> {
        let release = self.dialect.release;
        if self.dialect.strict && !releases.contains(release) {
            let form = if form.is_empty() { self.describe_token(at) } else { form.to_owned() };
            return Err(invalid(at, format!("{form} is syntax of LLVM {releases}, not of LLVM {release}")));
        }
        self.evidence.oldest = self.evidence.oldest.max(releases.first);
        self.evidence.newest = self.evidence.newest.min(releases.last);
        Ok(())
    }

    /// Takes `keyword` if it is next, and notes that only some releases have it.
    #[inline(always)]
    pub fn eat_feature(&mut self, keyword: &str, releases: impl Into<Releases>) -> Parse<bool> {
        let at = self.position;
        let is_next = self.eat_keyword(keyword);
        if is_next {
            self.require(releases, at)?;
        }
        Ok(is_next)
    }

    /// Takes the next word if it is in a table of keywords.
    #[inline]
    pub fn table_keyword<T: Copy + Into<Releases>>(&mut self, find: impl Fn(&[u8]) -> Option<T>) -> Parse<Option<T>> {
        let word = self.peek_word();
        let Some(row) = find(word) else { return Ok(None) };
        self.require(row, self.position)?;
        self.advance(word.len());
        Ok(Some(row))
    }

    /// As [`Parser::table_keyword`], where one must come.
    pub fn expect_from<T: Copy + Into<Releases>>(&mut self, what: &str, find: impl Fn(&[u8]) -> Option<T>) -> Parse<T> {
        self.table_keyword(find)?.ok_or_else(|| self.expected(what))
    }

    /// Spends `bytes` of the module's allowance, and fails once that is exceeded.
    #[inline]
    pub fn spend(&mut self, bytes: usize) -> Parse<()> {
        self.module.allowance.spend(bytes);
        match self.module.allowance.is_exceeded() {
            true => Err(beyond_limit(self.position, format!("the module {}", Allowance::EXCEEDED))),
            false => Ok(()),
        }
    }

    /// Fails unless another parameter may follow so many.
    #[inline]
    pub fn check_parameter_count(&self, count: usize) -> Parse<()> {
        match count < limits::PARAMETERS {
            true => Ok(()),
            false => Err(beyond_limit(self.position, format!("there are more parameters than the limit of {count}"))),
        }
    }

    /// Guards a step of recursion.
    #[inline]
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        if self.depth >= limits::NESTING {
            return Err(beyond_limit(
                self.position,
                format!("this nests deeper than the limit of {}", limits::NESTING),
            ));
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    #[inline]
    pub fn note_definition(&mut self, site: Site, at: usize) {
        if self.wanted == Some(site) {
            self.found = Some(at);
        }
    }
}
