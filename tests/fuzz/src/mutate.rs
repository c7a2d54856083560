//! Changes whole words and lines, which leaves far more inputs well formed than changing bytes does.

use std::hash::{DefaultHasher, Hash, Hasher};

/// Values at the edges of what some code accepts.
const EDGES: &str = "0 1 -1 7 8 31 32 33 63 64 65 255 256 65536 0x7fffffff 0x80000000 0xffffffff 0x100000000 \
    0x7fffffffffffffff 0x8000000000000000 0xffffffffffffffff 0x10000000000000000 -0x8000000000000000 \
    1e308 -0.0 None True '' b'' () [] {} 'é' object type self";

fn is_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

/// A mutator for `fuzz_mutator!`.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut hasher = DefaultHasher::new();
    let mut below = |count: usize| {
        seed.hash(&mut hasher);
        hasher.finish() as usize % count
    };
    if size == 0 || below(4) == 0 {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    }
    let by_line = below(4) == 0;
    let mut parts: Vec<&[u8]> = match by_line {
        true => data[..size].split_inclusive(|&byte| byte == b'\n').collect(),
        false => data[..size].chunk_by(|a, b| is_word(a) == is_word(b)).collect(),
    };
    let mut places: Vec<_> = (0..parts.len()).filter(|&index| by_line || is_word(&parts[index][0])).collect();
    places.push(0);
    let (target, source) = (places[below(places.len())], parts[places[below(places.len())]]);
    let edges: Vec<_> = EDGES.split(' ').collect();
    match (by_line, below(3)) {
        (true, 0) => parts[target] = b"",
        (true, _) => parts.insert(target, source),
        (false, 0) => parts[target] = edges[below(edges.len())].as_bytes(),
        (false, _) => parts[target] = source,
    }
    let text = parts.concat();
    let size = text.len().min(max_size);
    data[..size].copy_from_slice(&text[..size]);
    size
}
