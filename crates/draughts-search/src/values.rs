//! The source that knows values alone: from tables on disk, or from a cone in memory.

use std::any::Any;
use std::cmp::{Ordering, Reverse};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foregone_core::{Bounds, Budget, Game, Options, Stop, in_limits, parallel};
use foregone_draughts::{Form, Position, Rules, Sparse, Square, on_fastest};
use foregone_draughts_tables::Endgames;
use foregone_draughts_values::{Cone, ConePlan, Conversions, Folder, Reader, Tiers, Values};
use foregone_engine::{Lesson, Library, Query, SmallerTables, Source};
use foregone_tablebase::Scheme;

/// The list of tables that a reader was made for, and that reader unless the list is empty.
type Opened = (Arc<foregone_tablebase::Reader<Values>>, Option<Arc<Reader>>);

/// The tables of values on disk, and the cone of a root. Its clones share them.
#[derive(Clone)]
pub(crate) struct ValueLibrary {
    pub(crate) tables: Library<Values>,
    opened: Arc<Mutex<Option<Opened>>>,
    cone: Arc<Mutex<Option<Arc<Cone>>>>,
    cache_bytes: u64,
}

impl ValueLibrary {
    pub(crate) fn open(rules: Rules, options: &Options) -> Result<Self, Stop> {
        let tables = Library::open(&Folder::new(Values::new(rules, None), options)?, options);
        Ok(Self {
            tables,
            opened: Arc::default(),
            cone: Arc::default(),
            cache_bytes: options.budget(None).memory / 4,
        })
    }

    fn cone(&self) -> MutexGuard<'_, Option<Arc<Cone>>> {
        self.cone.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The tables on disk, and the cone's.
    fn readers(&self) -> impl Iterator<Item = Arc<Reader>> + use<> {
        self.reader().into_iter().chain(self.cone().as_ref().map(|it| it.values.clone()))
    }

    /// The one of those that has more pieces.
    pub(crate) fn largest(&self) -> Option<Arc<Reader>> {
        self.readers().min_by_key(|it| Reverse(it.most_pieces()))
    }

    fn plan(&self, roots: &[Position], budget: &Budget) -> Option<ConePlan> {
        ConePlan::new(&self.tables.reader().folder, roots, budget.seconds_left())
    }

    fn reader(&self) -> Option<Arc<Reader>> {
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(list) = self.tables.newer_than(opened.as_ref().map(|it| &it.0)) {
            let reader =
                Reader::open(&list.folder, &Vec::from_iter(list.slices()), self.cache_bytes);
            *opened = Some((list, reader.map(Arc::new)));
        }
        opened.as_ref()?.1.clone()
    }
}

/// A game's tables of both kinds.
#[derive(Clone)]
pub(crate) struct Libraries {
    pub(crate) distances: Library<Endgames>,
    pub(crate) values: ValueLibrary,
}

impl Libraries {
    pub(crate) fn open(rules: Rules, options: &Options) -> Result<Self, Stop> {
        let distances = foregone_draughts_tables::Folder::new(Endgames::new(rules), options)?;
        Ok(Self {
            distances: Library::open(&distances, options),
            values: ValueLibrary::open(rules.unlimited(), options)?,
        })
    }

    /// Those on disk, which a proof can cite.
    pub(crate) fn on_disk(&self) -> Tiers {
        Tiers::new(Some(self.distances.reader()), self.values.reader())
    }

    /// The same, or the root's cone if that is larger.
    pub(crate) fn tiers(&self) -> Tiers {
        Tiers::new(Some(self.distances.reader()), self.values.largest())
    }

    /// The pieces in the largest table on disk.
    pub(crate) fn most_pieces(&self) -> u32 {
        self.on_disk().reach()
    }
}

/// It knows nothing itself, and lets the writer of a certificate find the tables.
impl Source<Position> for Libraries {
    fn part(&mut self) -> Option<&mut dyn Any> {
        Some(self)
    }
}

/// Fills in what the tables of values say of those of some positions whose bounds are unknown.
pub fn look_up_values(
    rules: Rules,
    positions: &[&Position],
    found: &mut [Bounds],
    options: &Options,
) -> Result<(), Stop> {
    const BATCH: usize = 1024;
    let Some(values) = ValueLibrary::open(rules, options)?.reader() else { return Ok(()) };
    let budget = options.budget(None).untimed();
    let fill = |(positions, found): (&[&Position], &mut [Bounds])| {
        budget.check()?;
        on_fastest!(&rules, |form| {
            for (position, found) in positions.iter().zip(found).filter(|it| !it.1.is_decided()) {
                *found =
                    values.value(&form, &form.pack(position))?.map_or(*found, Bounds::of_value);
            }
        });
        Ok(())
    };
    parallel::try_map(positions.chunks(BATCH).zip(found.chunks_mut(BATCH)), fill).map(drop)
}

/// Solves the root's cone.
pub(crate) struct ConeOfValues {
    pub(crate) library: ValueLibrary,
    /// With this it may stop a piece short, for a search to end in; or else build these instead.
    pub(crate) fallback: Option<SmallerTables<Values>>,
}

impl Source<Position> for ConeOfValues {
    fn learn(&mut self, lesson: &mut Lesson<Position>) -> Result<(), Stop> {
        let roots = self.library.tables.reader().folder.roots(lesson.position, lesson.budget)?;
        let pieces = roots.iter().map(|it| it.pieces().len() as u32).max().unwrap_or(0);
        let on_disk = self.library.reader().map_or(0, |it| it.most_pieces());
        let least = pieces - u32::from(self.fallback.is_some() && pieces > on_disk + 1);
        match (
            self.library.plan(&roots, lesson.budget).filter(|it| it.reach(lesson.budget) >= least),
            &mut self.fallback,
        ) {
            (Some(plan), _) => {
                *self.library.cone() = None;
                let cone = plan.solve(&lesson.query.budget)?;
                *self.library.cone() = Some(Arc::new(cone));
                Ok(())
            }
            (None, Some(smaller)) => smaller.learn(&mut Lesson {
                seconds: (lesson.seconds / 3.0).min(crate::BASE_SECONDS),
                ..*lesson
            }),
            (None, None) => Err(Stop::OutOfTime),
        }
    }
}

/// Reads values, and finds the moves that make progress.
pub(crate) struct ValueSource<F: Form> {
    form: F,
    library: ValueLibrary,
    /// A cone that was solved only to count the moves to a conversion.
    counting_cone: Option<Arc<Cone>>,
    conversions: Conversions<F>,
}

impl<F: Form> ValueSource<F> {
    pub(crate) fn new(form: F, library: ValueLibrary) -> Self {
        Self { conversions: Conversions::new(form.clone()), form, library, counting_cone: None }
    }

    /// A position's value, and the tables that have it.
    fn find(&self, position: &Position) -> Result<Option<(Ordering, Arc<Reader>)>, Stop> {
        // Captures lead into the tables, but to play them all out on a crowded board is a search.
        let is_small = position.pieces().len() <= Values::MOST_PIECES as usize;
        for reader in self.library.readers().filter(|_| is_small) {
            if let Some(value) = reader.value(&self.form, &self.form.pack(position))? {
                return Ok(Some((value, reader)));
            }
        }
        Ok(None)
    }

    /// Counts the moves to a conversion from a won position. A search is quick if they are few, so
    /// it is tried for a share of the time that the kernel would take to count a whole large tile.
    fn count(&mut self, values: &Reader, position: &Position, budget: &Budget) -> Result<(), Stop> {
        /// The kernel's time when the cone is solved already.
        const TILE_SECONDS: f64 = 0.1;
        /// A cone that is stopped leaves nothing.
        const CAUTION: f64 = 1.3;
        let won = self.form.pack(position);
        if !self.conversions.is_large(values, &won) {
            return self.conversions.search(values, &won, budget);
        }
        let can_count = |cone: &Arc<Cone>| cone.can_count(&self.form, &won);
        self.counting_cone = self
            .counting_cone
            .take()
            .into_iter()
            .chain(self.library.cone().clone())
            .find(can_count);
        let plan = self
            .counting_cone
            .is_none()
            .then(|| self.library.plan(std::slice::from_ref(position), budget))
            .flatten();
        let plan = plan.filter(|it| it.cost().fits(budget.seconds_left() / CAUTION, budget));
        let seconds = match plan.as_ref().map(|it| it.cost().seconds) {
            Some(seconds) => (seconds / 3.0).min(budget.seconds_left() - CAUTION * seconds),
            None if self.counting_cone.is_none() => {
                return self.conversions.search(values, &won, budget);
            }
            None => TILE_SECONDS,
        };
        if in_limits(self.conversions.search(values, &won, &budget.within(seconds.max(0.0))))?
            .is_none()
        {
            self.conversions.tile = None;
            if let Some(plan) = plan {
                self.counting_cone = Some(Arc::new(plan.solve(budget)?)).filter(can_count);
            }
            let cone = self.counting_cone.as_ref().ok_or(Stop::OutOfTime)?;
            self.conversions.tile =
                Some(cone.tile(&self.form, &won, position.to_move(), budget)?);
        }
        Ok(())
    }
}

impl<F: Form> Source<Position> for ValueSource<F> {
    fn bounds(&mut self, position: &Position, _: &Budget) -> Result<Bounds, Stop> {
        let cone = self.library.cone().clone();
        match (self.find(position)?, cone) {
            (Some((value, _)), _) => Ok(Bounds::of_value(value)),
            (None, Some(cone)) => cone.held(&self.form, &self.form.pack(position)),
            (None, None) => Ok(Bounds::UNKNOWN),
        }
    }

    fn begin(&mut self, root: &Position, query: &Query) -> Result<(), Stop> {
        let (form, packed) = (&self.form, self.form.pack(root));
        let is_spent = |cone: &mut Arc<Cone>| {
            !matches!(cone.values.value(form, &packed), Ok(Some(_)))
                && !cone.held(form, &packed).is_ok_and(Bounds::is_decided)
        };
        self.library.cone().take_if(is_spent);
        self.counting_cone.take_if(is_spent);
        self.library.tables.begin(root, query)
    }

    fn progress(&mut self, position: &Position, query: &Query) -> Result<Option<Position>, Stop> {
        let Some((value, values)) = self.find(position)? else { return Ok(None) };
        let packed = self.form.pack(position);
        let mut next = self.conversions.next(&values, &packed)?;
        if next.is_none() && value.is_gt() {
            query.options.on_threads(|| self.count(&values, position, &query.budget))?;
            next = self.conversions.next(&values, &packed)?;
        }
        Ok(next.map(|it| self.form.unpack(&it)))
    }

    /// Once the kings are near their prey, a conversion is near enough for a brief search.
    fn approach(&mut self, position: &Position) -> Result<Option<Position>, Stop> {
        let (game, mover, mut best) = (Sparse::new(*self.form.rules()), position.to_move(), None);
        for child in game.moves(position)?.iter().map(|it| game.play(position, it)) {
            let squares =
                |side| child.pieces().iter().filter(move |it| it.1.side == side).map(|it| it.0);
            let gap = |own: Square| {
                let steps =
                    |to: Square| own.row.abs_diff(to.row).max(own.column.abs_diff(to.column));
                u64::from(squares(mover.other()).map(steps).min().unwrap_or(0)).pow(2)
            };
            let spread: u64 = squares(mover).map(gap).sum();
            if best.as_ref().is_none_or(|it: &(u64, _)| spread < it.0)
                && self.find(&child)?.is_some_and(|it| it.0.is_lt())
            {
                best = Some((spread, child));
            }
        }
        Ok(best.map(|it| it.1))
    }
}
