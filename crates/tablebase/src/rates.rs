//! Every rate behind an estimate of cost. They choose methods, and never decide a value.
//!
//! Each is for a core on which a step of [`measure`] takes [`MEASURED`], and is scaled by that
//! measurement of the one in use.

use std::hint::black_box;
use std::sync::OnceLock;
use std::time::Instant;

use foregone_core::simd::Instructions;

use crate::Method;

/// The nanoseconds that one unit of some work takes.
#[derive(Clone, Copy, Debug)]
pub struct Rate(f64);

/// Compressing and writing a cell.
pub const WRITE: Rate = Rate(4.0);
/// Reading and unpacking a cell.
pub const UNPACK: Rate = Rate(2.0);

/// The draughts kernel, for a row.
pub const DRAUGHTS_ROW: Rate = Rate(80.0);
/// The same for a block, apart from its rows.
pub const DRAUGHTS_BLOCK: Rate = Rate(300.0);
/// Reading a cell into the kernel's order.
pub const DRAUGHTS_LOAD: Rate = Rate(3.0);
/// The general solver, for a cell on bitboards.
pub const DRAUGHTS_GENERAL: Rate = Rate(1000.0);
/// The same on a board that needs piece lists.
pub const DRAUGHTS_SPARSE: Rate = Rate(2500.0);
/// Checking a cell.
pub const DRAUGHTS_CHECK: Rate = Rate(400.0);
/// The bytes of disk for a cell.
pub const DRAUGHTS_DISK: f64 = 0.4;

/// The kernel of values, for one army against a block of others, where kings take short steps.
pub const VALUES_ROW: Rate = Rate(1900.0);
/// Listing the moves and the remainders of an army.
pub const VALUES_ARMY: Rate = Rate(500.0);
/// Checking a sheet, which has up to 262,144 positions.
pub const VALUES_CHECK: Rate = Rate(1.5e8);
/// The bytes of disk for a position, by how many more pieces one side has than the other.
pub const VALUES_DISK: [f64; 4] = [0.018, 0.008, 0.003, 0.002];

/// The chess kernel, for a cell.
pub const CHESS_KERNEL: Rate = Rate(9.0);
/// The general solver, for a cell.
pub const CHESS_GENERAL: Rate = Rate(4000.0);
/// Checking a cell.
pub const CHESS_CHECK: Rate = Rate(1200.0);
/// The bytes of disk for a cell.
pub const CHESS_DISK: f64 = 0.23;

/// Solving a position of a whole game a ply at a time, and the bytes of memory for that.
pub const WHOLE_LAYERED: (Rate, f64) = (Rate(120.0), 42.0);
/// The same by listing.
pub const WHOLE_LISTED: (Rate, f64) = (Rate(800.0), 170.0);
/// Solving a game of format 2, for each byte of its listing.
pub const WHOLE_COLUMNS: Rate = Rate(30.0);
/// Checking a position.
pub const WHOLE_CHECK: Rate = Rate(4000.0);
/// The bytes of disk for a position.
pub const WHOLE_DISK: f64 = 0.6;

/// One step of [`measure`].
const MEASURED: Rate = Rate(2.0);

impl Rate {
    /// The seconds for so many units, on one thread.
    pub fn alone(self, units: f64) -> f64 {
        static SLOWNESS: OnceLock<f64> = OnceLock::new();
        units * self.0 * 1e-9 * SLOWNESS.get_or_init(|| slowness(measure()))
    }

    /// The seconds for so many units, on the current threads.
    pub fn seconds(self, units: f64) -> f64 {
        self.alone(units) / rayon::current_num_threads() as f64
    }
}

/// The memory of the program itself, and of each thread's buffers for compression.
pub fn base_bytes() -> f64 {
    ((12 + 6 * rayon::current_num_threads()) << 20) as f64
}

impl Method {
    /// How many times longer a kernel takes with these instructions than with the best.
    pub fn handicap(self) -> f64 {
        if self == Self::Kernel(Instructions::Portable) { 2.2 } else { 1.0 }
    }
}

/// The nanoseconds for a step of arithmetic and look-ups. It takes under a millisecond, and the
/// best of several tries is not misled by an interruption.
fn measure() -> f64 {
    const STEPS: u32 = 40_000;
    let mut table = [0_u64; 512];
    let attempt = |_| {
        let (started, mut state) = (Instant::now(), black_box(1_u64));
        for _ in 0..STEPS {
            state = state.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29) ^ 1;
            table[state as usize % 512] ^= state;
        }
        black_box(&mut table);
        started.elapsed().as_secs_f64() * 1e9 / f64::from(STEPS)
    };
    (0..5).map(attempt).fold(f64::INFINITY, f64::min)
}

/// How many times slower this machine is. Coarse steps keep choices the same from run to run.
fn slowness(step_nanoseconds: f64) -> f64 {
    let halves = (2.0 * (step_nanoseconds / MEASURED.0).log2()).round();
    (halves.clamp(-2.0, 12.0) / 2.0).exp2()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rates_follow_the_machine_but_not_its_jitter() {
        let scaled = [0.0, 0.9, 1.1, 4.1, 1e9].map(|times| slowness(times * MEASURED.0));
        assert_eq!(scaled, [0.5, 1.0, 1.0, 4.0, 64.0]);
    }
}
