//! Deals keys into buckets, and numbers the different keys of one bucket.

use std::sync::{Mutex, PoisonError};

use foregone_core::{Stop, parallel};

use super::Job;

/// The parents whose children fill one bucket. More buckets than the most would outrun the TLB.
const PARENTS_PER_BUCKET: usize = 4096;
const MOST_BUCKETS: usize = 2048;
/// Blocks are small, so that the allocator reuses them and never has to ask the system again.
const BLOCK_RECORDS: usize = 512;

/// Keys with what they carry, in blocks.
pub(super) type Bucket<T> = Vec<Vec<(u64, T)>>;

#[inline(always)]
fn mixed(key: u64) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let once = key.wrapping_mul(ODD);
    (once ^ once >> 32).wrapping_mul(ODD)
}

/// One thread's share of every bucket.
pub(super) struct Dealer<T> {
    open: Vec<Vec<(u64, T)>>,
    full: Vec<Bucket<T>>,
    new_blocks: usize,
}

impl<T> Dealer<T> {
    #[inline(always)]
    pub(super) fn deal(&mut self, key: u64, load: T) {
        let bucket = (mixed(key) >> 48) as usize & (self.open.len() - 1);
        if self.open[bucket].len() == self.open[bucket].capacity() {
            self.open_block(bucket);
        }
        self.open[bucket].push((key, load));
    }

    #[cold]
    fn open_block(&mut self, bucket: usize) {
        let last = std::mem::replace(&mut self.open[bucket], Vec::with_capacity(BLOCK_RECORDS));
        self.full[bucket].extend((!last.is_empty()).then_some(last));
        self.new_blocks += 1;
    }
}

pub(super) fn bucket_bytes<T>(blocks: usize) -> usize {
    blocks * BLOCK_RECORDS * size_of::<(u64, T)>()
}

/// Has every thread `expand` groups of parents, of which there are `parents` in all.
pub(super) fn deal<Group: Send, T: Send>(
    groups: Vec<Group>,
    parents: usize,
    job: &Job,
    expand: impl Fn(Group, &mut Dealer<T>) -> Result<(), Stop> + Sync,
) -> Result<Vec<Bucket<T>>, Stop> {
    let buckets = (parents / PARENTS_PER_BUCKET).next_power_of_two().min(MOST_BUCKETS);
    let no_buckets = || std::iter::repeat_with(Vec::new).take(buckets).collect::<Vec<Bucket<T>>>();
    let workers = rayon::current_num_threads().min(groups.len());
    let queue = Mutex::new(groups.into_iter());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = |_| {
        let open = std::iter::repeat_with(Vec::new).take(buckets).collect();
        let mut dealer = Dealer { open, full: no_buckets(), new_blocks: 0 };
        while let Some(group) = next() {
            expand(group, &mut dealer)?;
            job.hold(bucket_bytes::<T>(std::mem::take(&mut dealer.new_blocks)))?;
        }
        Ok(dealer)
    };
    let dealers = parallel::try_map::<_, _, Stop>(0..workers, work)?;
    let mut dealt = no_buckets();
    for Dealer { open, full, .. } in dealers {
        for ((bucket, last), blocks) in dealt.iter_mut().zip(open).zip(full) {
            bucket.extend(blocks.into_iter().chain((!last.is_empty()).then_some(last)));
        }
    }
    dealt.retain(|bucket| !bucket.is_empty());
    Ok(dealt)
}

/// Gives each different key a number from 0.
#[derive(Default)]
pub(super) struct Numbering {
    /// A place in `keys`, or 0 for an empty slot.
    slots: Vec<u32>,
    /// The first is always the key being sought, so that one test finds it or an empty slot.
    keys: Vec<u64>,
}

impl Numbering {
    /// Hands over each record's load with its key's number, and returns the keys in that order.
    #[inline(always)]
    pub(super) fn number<T: Copy>(
        &mut self,
        bucket: &Bucket<T>,
        mut visit: impl FnMut(usize, T),
    ) -> &[u64] {
        let records = records(bucket);
        self.slots.clear();
        self.slots.resize((2 * records).next_power_of_two(), 0);
        self.keys.resize(self.keys.len().max(records + 2), 0);
        let (slots, keys) = (&mut self.slots[..], &mut self.keys[..]);
        let (mask, mut next) = (slots.len() - 1, 1);
        for block in bucket {
            for &(key, load) in block {
                keys[0] = key;
                let mut at = (mixed(key) >> 16) as usize & mask;
                while keys[slots[at] as usize] != key {
                    at = (at + 1) & mask;
                }
                // Half of all keys are new, so a branch here would be guessed wrongly.
                let is_new = slots[at] == 0;
                let place = std::hint::select_unpredictable(is_new, next, slots[at] as usize);
                (slots[at], keys[next]) = (place as u32, key);
                next += usize::from(is_new);
                visit(place - 1, load);
            }
        }
        &keys[1..next]
    }
}

pub(super) fn records<T>(bucket: &Bucket<T>) -> usize {
    bucket.iter().map(Vec::len).sum()
}
