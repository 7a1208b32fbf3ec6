//! Remembers answers. Many passes ask about the same few intrinsics, data layout and triple, which would take a
//! fifth of the time for a small module.

use std::cell::RefCell;

use hashbrown::HashMap;

const MOST_ANSWERS: usize = 512;
const LONGEST_KEY: usize = 256;

/// The latest answers to one kind of question.
pub(crate) struct Memo<T>(RefCell<HashMap<Vec<u8>, T>>);

impl<T: Clone> Memo<T> {
    pub fn new() -> Memo<T> {
        Memo(RefCell::default())
    }

    pub fn answer(&self, key: &[u8], compute: impl FnOnce() -> T) -> T {
        if key.len() > LONGEST_KEY {
            return compute();
        }
        let mut answers = self.0.borrow_mut();
        if answers.len() == MOST_ANSWERS {
            answers.clear();
        }
        answers.entry_ref(key).or_insert_with(compute).clone()
    }
}
