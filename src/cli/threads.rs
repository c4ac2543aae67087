//! Starts the threads in the way that costs a small analysis least.

use std::hint::black_box;
use std::path::PathBuf;

use walkdir::WalkDir;

/// About what one thread allocates for a small bundle.
const HEAP: usize = 1 << 20;

/// The most bytes of a small input, and the most files and folders.
const SMALL_BYTES: u64 = 64 << 10;
const SMALL_ENTRIES: usize = 16;

/// Whether some inputs are too little to keep more than two threads busy. Standard input may be anything.
pub fn are_small<'a>(inputs: impl Iterator<Item = &'a PathBuf>) -> bool {
    let size = |entry: walkdir::Result<walkdir::DirEntry>| {
        let about = entry.ok()?.metadata().ok()?;
        if about.is_file() { Some(about.len()) } else { about.is_dir().then_some(0) }
    };
    let sizes: Option<Vec<u64>> = inputs.flat_map(WalkDir::new).take(SMALL_ENTRIES + 1).map(size).collect();
    sizes.is_some_and(|sizes| sizes.len() <= SMALL_ENTRIES && sizes.iter().sum::<u64>() <= SMALL_BYTES)
}

/// Makes the main thread one of the workers, so that it is not put to sleep and woken for each parallel step.
///
/// A small input gets two. To start one for each core of a GPU node would take longer than its analysis.
pub fn start(is_small: bool) {
    // With 0, rayon takes this variable or else the number of cores.
    let count = if is_small && std::env::var_os("RAYON_NUM_THREADS").is_none() { 2 } else { 0 };
    grow_heap();
    // This waits until the other threads run, and that is worth its time: Linux often starts a thread on its
    // parent's core, and moves one of them only as it wakes. Should it fail, rayon starts threads at their first use.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count).use_current_thread();
    let _ = pool.start_handler(|_| grow_heap()).build_global();
}

/// glibc extends a thread's heap in small steps, with a system call for each. It maps the first of these blocks
/// by itself, and once that is freed takes a block of that size from the heap. The second so extends
/// the heap in one call, and it stays extended. Neither block is written to.
fn grow_heap() {
    for _ in 0..2 {
        black_box(Vec::<u8>::with_capacity(HEAP));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_input_is_small_by_its_bytes_and_its_files() {
        let is_small = |files: usize, bytes: u64| {
            let folder = tempfile::tempdir().unwrap();
            for name in 0..files {
                std::fs::File::create(folder.path().join(name.to_string())).unwrap().set_len(bytes).unwrap();
            }
            are_small([folder.path().to_owned()].iter())
        };
        assert!(is_small(3, 4096));
        assert!(!is_small(2, SMALL_BYTES));
        assert!(!is_small(SMALL_ENTRIES + 1, 1));
        assert!(!are_small([PathBuf::from("-")].iter()));
    }
}
