//! How much work a container may ask for.

use llconv_limits::{self as limits, Allowance};

/// The limits on a container. Only tests ask for other values than the default ones.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub depth: usize,
    /// Members, sections and modules in one input, over all depths.
    pub members: usize,
    pub name_length: usize,
    pub member_size: u64,
    pub total_size: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            depth: limits::CONTAINER_NESTING,
            members: limits::MEMBERS,
            name_length: limits::MEMBER_NAME,
            member_size: limits::MEMBER_BYTES,
            total_size: limits::UNPACKED_BYTES,
        }
    }
}

/// The limit that an input went past, with its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    #[error("containers nest deeper than the limit of {0}")]
    Depth(usize),
    #[error("there are more members than the limit of {0}")]
    Members(usize),
    #[error("a member's name is longer than the limit of {0} bytes")]
    NameLength(usize),
    #[error("a member unpacks to more than the limit of {0} bytes")]
    MemberSize(u64),
    #[error("the members together outgrow the input by more than the limit of {0} bytes")]
    TotalSize(u64),
    #[error("unpacked, the input {}", Allowance::EXCEEDED)]
    Growth,
}

/// What is left of the limits while one input is read.
pub struct Budget {
    pub(crate) limits: Limits,
    members: usize,
    bytes: u64,
    pub(crate) allowance: Allowance,
}

impl Budget {
    pub fn new(limits: Limits, input: &[u8]) -> Self {
        Self {
            limits,
            members: limits.members,
            bytes: limits.total_size.saturating_add(2 * input.len() as u64),
            allowance: Allowance::for_input(input.len()),
        }
    }

    /// For containers within a module, which may grow as much as that.
    pub fn share_allowance(&mut self, allowance: Allowance) {
        self.allowance = allowance;
    }

    pub(crate) fn count_member(&mut self) -> Result<(), Limit> {
        self.members = self.members.checked_sub(1).ok_or(Limit::Members(self.limits.members))?;
        Ok(())
    }

    /// Borrowed bytes count too, because a header can name the same range any number of times.
    pub(crate) fn spend(&mut self, bytes: u64) -> Result<(), Limit> {
        self.bytes = self.bytes.checked_sub(bytes).ok_or(Limit::TotalSize(self.limits.total_size))?;
        Ok(())
    }

    /// As [`Budget::spend`], for bytes that are made and not borrowed.
    pub(crate) fn make(&mut self, bytes: u64) -> Result<(), Limit> {
        self.spend(bytes)?;
        self.repeat(bytes.try_into().unwrap_or(usize::MAX))
    }

    /// For a copy that is soon freed, of which a hostile file could ask for many.
    pub fn repeat(&mut self, bytes: usize) -> Result<(), Limit> {
        self.allowance.spend(bytes);
        if self.allowance.is_exceeded() { Err(Limit::Growth) } else { Ok(()) }
    }

    /// Fails unless a container may lie within so many others.
    pub fn check_depth(&self, depth: usize) -> Result<(), Limit> {
        if depth < self.limits.depth { Ok(()) } else { Err(Limit::Depth(self.limits.depth)) }
    }

    pub(crate) fn name(&self, name: &[u8]) -> Result<String, Limit> {
        if name.len() > self.limits.name_length {
            return Err(Limit::NameLength(self.limits.name_length));
        }
        Ok(String::from_utf8_lossy(name).into_owned())
    }
}
