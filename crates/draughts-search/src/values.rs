//! The source that knows values alone: from tables on disk, or from a cone in memory.

use std::sync::{Arc, Mutex, PoisonError};

use foregone_core::{Bounds, Budget, Options, Stop, in_limits, parallel};
use foregone_draughts::{Form, Position, Rules, on_fastest};
use foregone_draughts_values::{Cone, ConePlan, Conversions, Folder, Reader, Values};
use foregone_engine::{Lesson, Library, Query, Source};
use foregone_tablebase::Scheme;

/// The list of tables that a reader was made for, and that reader unless the list is empty.
type Opened = (Arc<foregone_tablebase::Reader<Values>>, Option<Arc<Reader>>);

/// The tables of values on disk. Its clones share one reader.
#[derive(Clone)]
pub(crate) struct ValueLibrary {
    pub(crate) tables: Library<Values>,
    opened: Arc<Mutex<Option<Opened>>>,
    cache_bytes: u64,
}

impl ValueLibrary {
    pub(crate) fn open(rules: Rules, options: &Options) -> Result<Self, Stop> {
        let tables = Library::open(&Folder::new(Values::new(rules, None), options)?, options);
        Ok(Self { tables, opened: Arc::default(), cache_bytes: options.budget(None).memory / 4 })
    }

    pub(crate) fn reader(&self) -> Option<Arc<Reader>> {
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(list) = self.tables.newer_than(opened.as_ref().map(|it| &it.0)) {
            let reader =
                Reader::open(&list.folder, &Vec::from_iter(list.slices()), self.cache_bytes);
            *opened = Some((list, reader.map(Arc::new)));
        }
        opened.as_ref()?.1.clone()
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

pub(crate) struct ValueSource<F: Form> {
    form: F,
    library: ValueLibrary,
    /// The cone of a root, and one that was solved only to find progress.
    cone: Option<Cone>,
    spare_cone: Option<Cone>,
    conversions: Conversions<F>,
}

/// A cone that is stopped leaves nothing, so it starts only with this much more time than it needs.
const CAUTION: f64 = 1.05;

impl<F: Form> ValueSource<F> {
    pub(crate) fn new(form: F, library: ValueLibrary) -> Self {
        Self {
            conversions: Conversions::new(form.clone()),
            form,
            library,
            cone: None,
            spare_cone: None,
        }
    }

    /// The cone of some positions, if it fits a budget.
    fn plan(&self, roots: &[Position], budget: &Budget) -> Option<ConePlan> {
        let plan = ConePlan::new(&self.library.tables.reader().folder, roots);
        plan.filter(|it| it.cost().fits(budget.seconds_left() / CAUTION, budget))
    }

    /// The first of the tables on disk and the cone that has a position's value.
    fn reader_of<'a>(
        (form, position): (&F, &F::Position),
        readers: [Option<&'a Reader>; 2],
    ) -> Result<Option<(&'a Reader, Bounds)>, Stop> {
        for reader in readers.into_iter().flatten() {
            if let Some(value) = reader.value(form, position)? {
                return Ok(Some((reader, Bounds::of_value(value))));
            }
        }
        Ok(None)
    }

    /// Counts the moves to a conversion from a won position. A search is quick if they are few.
    /// It may take as long as the kernel would, which counts a whole large tile.
    fn count(
        &mut self,
        values: &Reader,
        cone: Option<&Cone>,
        position: &Position,
        budget: &Budget,
    ) -> Result<(), Stop> {
        /// The kernel's time when the cone is solved already.
        const TILE_SECONDS: f64 = 0.1;
        let won = self.form.pack(position);
        if !self.conversions.is_large(values, &won) {
            return self.conversions.search(values, &won, budget);
        }
        self.spare_cone.take_if(|it| !it.holds(&self.form, &won));
        let cone = cone.filter(|it| it.holds(&self.form, &won));
        let needs_cone = cone.is_none() && self.spare_cone.is_none();
        let plan = needs_cone.then(|| self.plan(std::slice::from_ref(position), budget)).flatten();
        let seconds = match plan.as_ref().map(|it| it.cost().seconds) {
            Some(seconds) => (seconds / 3.0).min(budget.seconds_left() - CAUTION * seconds),
            None if needs_cone => return self.conversions.search(values, &won, budget),
            None => TILE_SECONDS,
        };
        if in_limits(self.conversions.search(values, &won, &budget.within(seconds.max(0.0))))?
            .is_none()
        {
            self.conversions.tile = None;
            if let Some(plan) = plan {
                self.spare_cone = Some(plan.solve(budget)?);
            }
            let count = |cone: &Cone| cone.tile(&self.form, &won, position.to_move(), budget);
            self.conversions.tile = cone.or(self.spare_cone.as_ref()).map(count).transpose()?;
        }
        Ok(())
    }

    fn next(
        &mut self,
        cone: Option<&Cone>,
        position: &Position,
        query: &Query,
    ) -> Result<Option<Position>, Stop> {
        let (on_disk, packed) = (self.library.reader(), self.form.pack(position));
        let readers = [on_disk.as_deref(), cone.map(|it| &it.values)];
        let Some((values, _)) = Self::reader_of((&self.form, &packed), readers)? else {
            return Ok(None);
        };
        let mut next = self.conversions.next(values, &packed)?;
        if next.is_none() && self.form.count_moves(&packed)? > 0 {
            query.options.on_threads(|| self.count(values, cone, position, &query.budget))?;
            next = self.conversions.next(values, &packed)?;
        }
        Ok(next.map(|it| self.form.unpack(&it)))
    }
}

impl<F: Form> Source<Position> for ValueSource<F> {
    fn bounds(&mut self, position: &Position, _: &Budget) -> Result<Bounds, Stop> {
        let on_disk = self.library.reader();
        let readers = [on_disk.as_deref(), self.cone.as_ref().map(|it| &it.values)];
        // Captures lead into the tables, but to play them all out on a crowded board is a search.
        if readers.iter().all(Option::is_none)
            || position.pieces().len() > Values::MOST_PIECES as usize
        {
            return Ok(Bounds::UNKNOWN);
        }
        let found = Self::reader_of((&self.form, &self.form.pack(position)), readers)?;
        Ok(found.map_or(Bounds::UNKNOWN, |it| it.1))
    }

    fn begin(&mut self, root: &Position, query: &Query) -> Result<(), Stop> {
        let (form, packed) = (&self.form, self.form.pack(root));
        let is_spent = |cone: &mut Cone| !matches!(cone.values.value(form, &packed), Ok(Some(_)));
        self.cone.take_if(is_spent);
        self.spare_cone.take_if(is_spent);
        self.library.tables.begin(root, query)
    }

    fn learn(&mut self, lesson: &mut Lesson<Position>) -> Result<(), Stop> {
        let roots = self.library.tables.reader().folder.roots(lesson.position, lesson.budget)?;
        let plan = self.plan(&roots, lesson.budget).ok_or(Stop::OutOfTime)?;
        self.cone = Some(plan.solve(&lesson.query.budget)?);
        Ok(())
    }

    fn progress(&mut self, position: &Position, query: &Query) -> Result<Option<Position>, Stop> {
        let cone = self.cone.take();
        let next = self.next(cone.as_ref(), position, query);
        self.cone = cone;
        next
    }
}
