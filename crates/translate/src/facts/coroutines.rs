//! What the passes that split coroutines expect of them.

use llconv_ir::features;

features! {
    pub(crate) enum Coroutines {
        /// The front end marks a coroutine that is not yet split. Before, an early pass did.
        MarkedByFrontEnd [V14..],
        /// `!coro.outside.frame` keeps a variable on the stack.
        VariablesOutsideFrame [V18..],
    }
}
