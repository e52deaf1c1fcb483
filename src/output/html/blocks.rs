//! Blocks of data: JSON, gzipped, as base64. No text from a report can end such an element.

use std::io::{self, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use minijinja::Value;
use rayon::prelude::*;
use serde::Serialize;

use crate::view::Image;

/// Low, because every CI job pays for the time.
const LEVEL: u32 = 2;

#[derive(Serialize)]
pub struct Block {
    name: String,
    text: Value,
}

impl Block {
    pub fn pack(name: &str, data: &impl Serialize) -> io::Result<Self> {
        let mut gzip = GzEncoder::new(Vec::new(), Compression::new(LEVEL));
        gzip.write_all(&serde_json::to_vec(data)?)?;
        Ok(Self {
            name: name.into(),
            text: Value::from_safe_string(BASE64_STANDARD.encode(gzip.finish()?)),
        })
    }

    /// A `data:` address. Images are compressed already.
    pub fn of_image(index: usize, Image { media_type, bytes }: &Image) -> Self {
        let mut address = format!("data:{media_type};base64,");
        BASE64_STANDARD.encode_string(bytes, &mut address);
        Self {
            name: format!("image-{index}"),
            text: Value::from_safe_string(address),
        }
    }
}

/// A list of `count` items, spread over the blocks `name-0`, `name-1` and so on.
pub fn spread<T: Serialize>(
    name: &str,
    count: usize,
    per_block: usize,
    item: impl Fn(usize) -> T + Sync,
) -> io::Result<Vec<Block>> {
    let blocks = (0..count.div_ceil(per_block)).into_par_iter().map(|nth| {
        let indices = nth * per_block..count.min((nth + 1) * per_block);
        let items: Vec<_> = indices.map(&item).collect();
        Block::pack(&format!("{name}-{nth}"), &items)
    });
    blocks.collect()
}
