//! What solving a material will need, from the sizes of its matrices.

use foregone_core::Cost;
use foregone_core::bits::Row;
use foregone_core::ranking::choose_approx;
use foregone_draughts::Side;
use foregone_draughts_tables::Material;
use foregone_tablebase::Method;
use foregone_tablebase::rates::{VALUES_ARMY, VALUES_DISK, VALUES_ROW, base_bytes};

use crate::kernel::Kept;
use crate::scope::{Scope, counts};

const BLOCK: f64 = Row::BITS as f64;
const ROW_BYTES: f64 = size_of::<[Row; 2]>() as f64;
/// What quick compression leaves of a sheet, at worst.
const PACKED_SHARE: f64 = 0.4;

/// One side's armies.
#[derive(Clone, Copy)]
struct Extent {
    men: f64,
    kings: f64,
    groups: f64,
    armies: f64,
    /// The armies and the holes.
    places: f64,
    chunks: f64,
    blocks: f64,
    /// The share of them that have a king on the last row.
    crowned: f64,
    /// The share of them that a man's step can span.
    reach: f64,
}

/// The matrices of a material.
pub(crate) struct Shape<'a> {
    scope: &'a Scope,
    /// The side whose chunks are shared among the threads.
    pub(crate) outer: Side,
    sides: [Extent; 2],
    /// A half if one table serves both sides, and otherwise 1.
    share: f64,
}

impl<'a> Shape<'a> {
    pub(crate) fn of(scope: &'a Scope, material: Material) -> Self {
        /// Enough to keep a laptop's threads busy.
        const MANY_CHUNKS: f64 = 8.0;
        let board = scope.geometry.rules.board;
        let sides = Side::BOTH.map(|side| {
            let ([men, kings], groups) =
                (counts(material, side).map(|it| it as u64), scope.groups(material, side));
            let (size, man_squares) =
                (choose_approx(board.squares(), kings), board.man_squares(side));
            let chunks = (groups / (BLOCK / size).floor().max(1.0)).ceil();
            let step = f64::from(board.width / 2 + 1) / man_squares as f64;
            Extent {
                men: men as f64,
                kings: kings as f64,
                groups,
                armies: groups * choose_approx(board.squares().saturating_sub(men), kings),
                places: groups * size,
                chunks,
                blocks: chunks * (size / BLOCK).ceil(),
                crowned: 1.0 - choose_approx(man_squares, kings) / size,
                reach: 1.0 - (1.0 - step.min(1.0)).powi(men as i32),
            }
        });
        // The fewer men that side has, the fewer finished tiles must be kept.
        let merit = |it: Extent| (it.chunks.min(MANY_CHUNKS), -it.men);
        let outer = if merit(sides[1]) > merit(sides[0]) { Side::White } else { Side::Black };
        Self { scope, outer, sides, share: if scope.is_symmetric(material) { 0.5 } else { 1.0 } }
    }

    /// Whether its armies, its sheets and the sets that a capture takes can all be numbered.
    pub(crate) fn can_exist(&self) -> bool {
        let most = self.sides.map(|it| (it.men + it.kings) as usize).into_iter().max().unwrap_or(0);
        let primes =
            |side| self.scope.geometry.primes(side).iter().rev().filter(|&&it| it != 0).take(most);
        let has_names =
            |side| primes(side).try_fold(1_u64, |all, &it| all.checked_mul(it)).is_some();
        let man_squares = self.scope.geometry.edge.into();
        let fits = |it: &Extent| it.blocks < 4e6 && choose_approx(man_squares, it.men as u64) < 1e8;
        self.sides.iter().all(fits) && self.sheets() < 1e9 && Side::BOTH.into_iter().all(has_names)
    }

    /// The sheets of each of its tables.
    pub(crate) fn sheets(&self) -> f64 {
        self.sides[0].blocks * self.sides[1].blocks
    }

    /// The placements of the kings, for one placement of the men.
    pub(crate) fn tile_cells(&self) -> f64 {
        self.sides.iter().map(|it| it.armies / it.groups.max(1.0)).product()
    }

    /// The bytes of the sheets with a side to move, unpacked.
    fn sheet_bytes(&self, mover: Side) -> f64 {
        self.sides[mover as usize].blocks * self.sides[mover.other() as usize].places * ROW_BYTES
    }

    /// The bytes that are kept of them for later materials.
    pub(crate) fn kept_bytes(&self, mover: Side, kept: Kept) -> f64 {
        let rows =
            if kept == Kept::Whole { 1.0 } else { self.sides[mover.other() as usize].crowned };
        self.sheet_bytes(mover) * rows * PACKED_SHARE
    }

    /// The bytes of smaller tables that are read over and over. With less, the work would crawl.
    pub(crate) fn least_cache(&self) -> f64 {
        /// The blocks of remainders that one chunk has, and the share of armies with a man crowned.
        const SOURCES: f64 = 10.0;
        let [outer, inner] = [self.outer, self.outer.other()].map(|it| self.sides[it as usize]);
        let blocks = outer.blocks.min(SOURCES * outer.blocks / outer.chunks.max(1.0));
        (blocks * inner.places * ROW_BYTES).min(self.sheet_bytes(self.outer) / 4.0)
            + (16 << 20) as f64
    }

    /// What it needs, apart from the rows that are kept for later materials.
    pub(crate) fn cost(&self, method: Method) -> Cost {
        let (rules, squares) = (&self.scope.geometry.rules, f64::from(self.scope.geometry.edge));
        let [outer, inner] = [self.outer, self.outer.other()].map(|it| self.sides[it as usize]);
        let pieces = |it: Extent| it.men + it.kings;
        let clear: f64 = (0..pieces(inner) as u32)
            .map(|it| 1.0 - pieces(outer) / (squares - f64::from(it)))
            .product();
        let cells = 2.0 * self.share * outer.armies * inner.armies * clear.max(0.0);
        let disk = VALUES_DISK
            [((pieces(outer) - pieces(inner)).abs() as usize).min(VALUES_DISK.len() - 1)];
        let disk_bytes = cells * disk * if rules.flying_kings { 2.0 } else { 1.0 }
            + 2.0 * self.share * (50.0 * self.sheets() + 400.0);

        // A flying king's routes multiply with each piece that it can take.
        let ray = if rules.flying_kings { (squares / 8.0).sqrt() } else { 1.0 };
        let routes =
            |prey: Extent| (ray - 1.0) * (1.0 + ray).powf(pieces(prey).min(4.0) - 1.0) / 6.0;
        let rows = |own: Extent, prey: Extent| {
            own.armies * prey.blocks * (pieces(own) / 4.0 + own.kings * routes(prey))
        };
        let work = self.share * (rows(outer, inner) + rows(inner, outer));
        let seconds = VALUES_ROW.seconds(work)
            + VALUES_ARMY.seconds(self.share * ray * (outer.armies + inner.armies));

        let threads = outer.chunks.clamp(1.0, rayon::current_num_threads() as f64);
        let in_chunk = |it: Extent| it.blocks / it.chunks.max(1.0);
        let reach = (outer.reach + threads / outer.chunks.max(1.0)).min(if outer.chunks > 1.0 {
            1.0
        } else {
            0.0
        });
        let window = reach * self.sheet_bytes(self.outer.other())
            + threads * inner.reach * in_chunk(outer) * inner.places * ROW_BYTES;
        let tiles = threads * 4.0 * in_chunk(outer) * in_chunk(inner) * BLOCK * ROW_BYTES;
        let moves = |it: Extent| {
            BLOCK * (150.0 + 12.0 * (2.0 * it.men + 4.0 * ray * it.kings)) + squares * ROW_BYTES
        };
        let chunks = inner.blocks * moves(inner) + threads * in_chunk(outer) * moves(outer);
        let memory_bytes = window
            + tiles
            + chunks
            + self.least_cache()
            + disk_bytes
            + 100.0 * self.sheets()
            + base_bytes();
        Cost { cells, seconds: method.handicap() * seconds, disk_bytes, memory_bytes }
    }
}
