//! Hashing for tables that may outgrow the processor's cache.
//!
//! Keys mostly come in runs that count up: ids, numbers, names such as `.str.17`. So the lowest bits of a key's last
//! word or byte are not mixed but added, and a run shares its place in the cache. Put the part that counts up last.

use std::hash::{BuildHasher, Hasher};

use hashbrown::DefaultHashBuilder;

pub type IdMap<K, V> = hashbrown::HashMap<K, V, Neighbourly>;
pub type IdSet<K> = hashbrown::HashSet<K, Neighbourly>;

/// The rest is hashed with a random seed, so crafted keys can crowd no more than eight into one place.
const KEPT_BITS: u32 = 3;

#[derive(Clone, Debug, Default)]
pub struct Neighbourly(DefaultHashBuilder);

pub struct NeighbourlyHasher {
    rest: <DefaultHashBuilder as BuildHasher>::Hasher,
    last: u64,
}

impl BuildHasher for Neighbourly {
    type Hasher = NeighbourlyHasher;

    #[inline]
    fn build_hasher(&self) -> NeighbourlyHasher {
        NeighbourlyHasher { rest: self.0.build_hasher(), last: 0 }
    }
}

macro_rules! as_words {
    ($($method:ident $ty:ty),*) => {$(
        #[inline]
        fn $method(&mut self, word: $ty) {
            self.write_u64(word as u64);
        }
    )*};
}

impl Hasher for NeighbourlyHasher {
    as_words!(write_u8 u8, write_u16 u16, write_u32 u32, write_usize usize);

    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.rest.write_u64(std::mem::replace(&mut self.last, word));
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        if let Some((&last, before)) = bytes.split_last() {
            self.write_u8(last);
            self.rest.write(before);
        }
    }

    #[inline]
    fn finish(&self) -> u64 {
        let mut rest = self.rest.clone();
        rest.write_u64(self.last >> KEPT_BITS);
        spread((rest.finish() as u32).wrapping_add(self.last as u32 % (1 << KEPT_BITS)))
    }
}

/// A table takes its position from the bottom bits, and from the top ones a tag, in which neighbours should differ.
#[inline]
pub(crate) fn spread(hash: u32) -> u64 {
    u64::from(hash.wrapping_mul(0x9e37_79b9)) << 32 | u64::from(hash)
}
