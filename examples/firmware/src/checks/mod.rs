//! What the checks and the benchmark share.

mod answers;

pub use answers::code;
use embedded_alloc::LlffHeap;

/// Every allocation fails until this is given memory, which only the check of `PlanLibrary` does.
#[global_allocator]
pub static HEAP: LlffHeap = LlffHeap::empty();
