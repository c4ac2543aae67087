//! Starts the threads in the way that costs a small analysis least.

use std::hint::black_box;

/// Just under the size from which glibc maps a block by itself.
const BLOCK: usize = 120 << 10;
/// Together about what one thread allocates for a small bundle.
const BLOCKS: usize = 24;

/// Makes the main thread one of the workers, so that it is not put to sleep and woken for each parallel step.
pub fn start() {
    // Should it fail, rayon starts threads in its own way at their first use.
    let _ =
        rayon::ThreadPoolBuilder::new().use_current_thread().start_handler(|_| grow_heap()).build_global();
}

/// glibc gives a new thread its own heap, and extends that a page at a time, with a system call for each.
/// Large blocks extend it in few calls, and it stays extended when they are freed.
fn grow_heap() {
    black_box([(); BLOCKS].map(|()| Vec::<u8>::with_capacity(BLOCK)));
}
