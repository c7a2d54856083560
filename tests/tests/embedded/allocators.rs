//! The same scripts on three allocators, each of which must get all its memory back.

use std::alloc::{GlobalAlloc, Layout};
use std::fs;
use std::mem::MaybeUninit;
use std::path::Path;

use embedded_alloc::TlsfHeap;
use tintype_embedded::Heap;
use tintype_test_support::Ledger;

use crate::port::converse;

const HEAP_BYTES: usize = 32 << 20;

/// The output and the error text of a script.
fn run(heap: &(dyn GlobalAlloc + Sync), source: &str) -> String {
    let output = converse(heap, (), format!("\x01{source}\x04").as_bytes()).replace("\r\n", "\n");
    output.split_once(">OK").unwrap().1.replace('\x04', "").trim_end_matches('>').into()
}

fn exercise(heap: &(dyn GlobalAlloc + Sync)) {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("cases");
    let files = ["language", "objects"].into_iter().flat_map(|area| fs::read_dir(cases.join(area)).unwrap());
    let scripts =
        files.map(|file| file.unwrap().path()).filter(|path| path.extension() == Some("py".as_ref()));
    let mut count = 0;
    // That script ends with what finalizers print at exit, and a console does not exit.
    for script in scripts.filter(|script| !script.ends_with("temporaries.py")) {
        let expected = fs::read_to_string(script.with_extension("out")).unwrap();
        assert_eq!(run(heap, &fs::read_to_string(&script).unwrap()), expected, "{}", script.display());
        count += 1;
    }
    assert!(count > 40);

    let fill = "x = None\ntry:\n  while True: x = [x] * 500\nexcept MemoryError:\n  x = None\nprint(len([0] * 9999))";
    assert_eq!(run(heap, fill), "9999\n");
}

#[test]
fn linked_list_allocator() {
    let mut memory = vec![MaybeUninit::uninit(); HEAP_BYTES];
    let heap = Heap::new(&mut memory);
    exercise(&heap);
    let usage = heap.usage();
    assert!(usage.used == 0 && usage.peak > HEAP_BYTES * 9 / 10 && usage.peak <= usage.size, "{usage:?}");
}

#[test]
fn tlsf() {
    let mut memory = vec![MaybeUninit::<u8>::uninit(); HEAP_BYTES];
    let heap = TlsfHeap::empty();
    // SAFETY: the memory outlives the heap, and nothing else uses it.
    unsafe { heap.init(memory.as_mut_ptr().expose_provenance(), HEAP_BYTES) };
    // A block that leaked would split the heap, and so move or prevent the largest allocation.
    let largest = || {
        let layout = Layout::array::<u8>(HEAP_BYTES / 16 * 15).unwrap();
        // SAFETY: the layout is not empty, and the block is given back once it is known to exist.
        unsafe {
            let block = heap.alloc(layout);
            assert!(!block.is_null());
            heap.dealloc(block, layout);
            block
        }
    };
    let before = largest();
    exercise(&heap);
    assert_eq!(largest(), before);
}

#[test]
fn system() {
    exercise(&Ledger::with_limit(HEAP_BYTES));
}

#[test]
fn a_heap_without_usable_memory_refuses() {
    let (mut tiny, mut first, mut second) =
        ([MaybeUninit::uninit(); 9], [MaybeUninit::uninit(); 99], [MaybeUninit::uninit(); 999]);
    let heap = Heap::new(&mut tiny);
    // SAFETY: the layout is not empty.
    assert!(unsafe { heap.alloc(Layout::new::<u8>()) }.is_null());
    assert!(heap.init(&mut first) && !heap.init(&mut second) && heap.usage().size <= 99);
}
