//! Answers with a value for every state.

use foregone_core::{Budget, Error, Message, Options, Remedy, Stop};
use foregone_markov::{
    self as markov, Bounds, Detail, FirstPassage, Moments, Precision, closed_classes,
};
use foregone_present::report::Quantity;

use crate::passage::reason;
use crate::report::{StateTable, StateValues};
use crate::{Chain, Question, Source};

/// What a state's row of the report takes.
const ROW_BYTES: u64 = 1200;

fn table(
    chain: &Chain,
    title: String,
    targets: Vec<u32>,
    (options, budget): (&Options, &Budget),
    rows: Result<Vec<StateValues>, Stop>,
) -> Result<StateTable, Error> {
    let source = &chain.0;
    Ok(StateTable {
        game: source.name(),
        rules: source.rules(),
        title,
        reason: rows.as_ref().err().map(|stop| reason(stop.clone(), budget)).transpose()?,
        states: rows.unwrap_or_default(),
        notices: source.notices(options.chosen_wording()),
        source: chain.clone(),
        targets,
    })
}

/// The chain, and the states that can be stood on.
fn open<'a>(
    source: &'a Source,
    budget: &Budget,
) -> Result<(std::borrow::Cow<'a, markov::Chain>, Vec<u32>), Stop> {
    let chain = source.chain(budget)?;
    if u64::from(chain.states()) * ROW_BYTES > budget.memory {
        return Err(Stop::OutOfMemory);
    }
    let states = (0..chain.states())
        .filter(|&state| source.walk().is_none_or(|walk| !walk.is_blocked(state)))
        .collect();
    Ok((chain, states))
}

impl Chain {
    /// The chance of arrival and the mean from every state. With no target, of each one's return.
    pub fn every_start(&self, question: &Question, options: &Options) -> Result<StateTable, Error> {
        let (source, budget) = (&*self.0, options.budget(None));
        let targets = source.targets(question)?;
        let detail = if question.is_mean_only { Detail::Mean } else { Detail::MeanGivenArrival };
        let rows = open(source, &budget).and_then(|(chain, states)| {
            let moments = match targets.is_empty() {
                true => returns(&chain, &states, detail, question.precision(), &budget)?,
                false => FirstPassage::new(&chain, states.clone(), &targets, question.precision())
                    .moments(detail, &budget)?,
            };
            let row = |(state, moments): (u32, Moments)| StateValues {
                probability: Some(Quantity::of(&moments.probability)),
                mean: Some(Quantity::or_infinite(moments.mean.as_ref())),
                mean_given_arrival: moments.mean_given_arrival.as_ref().map(Quantity::of),
                ..StateValues::blank(state, source.state_name(state))
            };
            Ok(states.into_iter().zip(moments).map(row).collect())
        });
        let names: Vec<_> = targets.iter().map(|&target| source.state_name(target)).collect();
        let title = match targets.is_empty() {
            true => "Mean steps to return".to_owned(),
            false => format!("Mean steps to reach {}", foregone_core::words::alternatives(&names)),
        };
        table(self, title, targets, (options, &budget), rows)
    }

    /// The share of the long run that a walk from the question's start spends in each state.
    pub fn stationary(&self, question: &Question, options: &Options) -> Result<StateTable, Error> {
        let (source, budget) = (&*self.0, options.budget(None));
        let title = "Share of the long run".to_owned();
        let (inner, states) = match open(source, &budget) {
            Ok(opened) => opened,
            Err(stop) => return table(self, title, Vec::new(), (options, &budget), Err(stop)),
        };
        let mut classes = closed_classes(&inner, states.iter().copied());
        classes.retain(|class| !inner.total(class[0]).is_zero());
        let (start, title) = match (&classes[..], source.start(question)) {
            ([only], _) if question.from.is_none() => (only[0], title),
            (_, Err(error)) if question.from.is_none() => {
                let fix =
                    format!("the walk can settle in {} separate sets of states", classes.len());
                return Err(error
                    .with_advice(Message::from(fix).and(": name a start with {}", Remedy::From)));
            }
            (_, start) => {
                let start = start?;
                (
                    start,
                    format!("{title} from {}", foregone_core::excerpt(&source.state_name(start))),
                )
            }
        };
        source.check_can_move(start)?;
        let rows = markov::long_run(&inner, start, question.precision(), &budget).map(|shares| {
            let mut shares = shares.into_iter().peekable();
            let row = |state: u32| {
                let share =
                    shares.next_if(|share| share.0 == state).map_or(Bounds::ZERO, |share| share.1);
                StateValues {
                    share: Some(Quantity::of(&share)),
                    ..StateValues::blank(state, source.state_name(state))
                }
            };
            states.into_iter().map(row).collect()
        });
        table(self, title, Vec::new(), (options, &budget), rows)
    }
}

/// The return to each state. In a closed class its mean is one over the state's share.
fn returns(
    chain: &markov::Chain,
    states: &[u32],
    detail: Detail,
    precision: Precision,
    budget: &Budget,
) -> Result<Vec<Moments>, Stop> {
    let mut means = vec![None; chain.states() as usize];
    for class in closed_classes(chain, states.iter().copied()) {
        for (state, share) in markov::stationary(chain, &class, precision, budget)? {
            means[state as usize] = &Bounds::ONE / &share;
        }
    }
    let moments = |&state: &u32| match means[state as usize].take() {
        _ if chain.total(state).is_zero() => Ok(Moments::NEVER),
        Some(mean) => Ok(Moments {
            probability: Bounds::ONE,
            mean_given_arrival: (detail != Detail::Mean).then(|| mean.clone()),
            mean: Some(mean),
            variance: None,
        }),
        None => {
            budget.check()?;
            Ok(FirstPassage::new(chain, vec![state], &[state], precision)
                .moments(detail, budget)?
                .swap_remove(0))
        }
    };
    states.iter().map(moments).collect()
}
