//! How long a random walk takes to arrive.

use std::fmt;

use foregone_core::words::{alternatives, counted, significant};
use foregone_core::{Error, Options, excerpt};
use foregone_markov::{FirstPassage, Precision};
use foregone_present::Picture;
use foregone_present::layout::{columns, paragraph};
use foregone_present::report::{Fractions, Quantity, Report, Sealed, json, write_rules};
use serde::{Serialize, Serializer};

use super::quantile::by_chance;
use super::{Quantile, Simulation};
use crate::{Chain, Method, Question, plot};

/// The chance of having arrived after some steps.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Within {
    /// The steps.
    pub steps: u64,
    /// The chance.
    pub chance: Quantity,
}

fn by_steps<S: Serializer>(chances: &[Within], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(chances.iter().map(|within| (within.steps.to_string(), &within.chance)))
}

/// The mean as one method proves it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MethodResult {
    /// `linear` or `reversible`.
    pub method: String,
    /// The mean.
    pub mean: Quantity,
}

impl MethodResult {
    pub(crate) fn new(method: &str, mean: &Quantity) -> Self {
        Self { method: method.to_owned(), mean: mean.clone() }
    }
}

/// The steps that a walk takes from a start until it first stands on a target.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Passage {
    /// The chain's full name.
    pub game: String,
    /// The walk's rules in words.
    pub rules: String,
    /// The start.
    pub from: String,
    /// The targets. For a return time, the start alone.
    pub to: Vec<String>,
    /// The chance of ever arriving. None if it was not proved.
    pub probability: Option<Quantity>,
    /// The mean steps, which is infinite unless arrival is sure. None if it was not proved.
    pub mean: Option<Quantity>,
    /// Their variance.
    #[serde(skip)]
    pub variance: Option<Quantity>,
    /// The mean steps of the walks that arrive. None also if none does.
    #[serde(skip)]
    pub mean_given_arrival: Option<Quantity>,
    /// In order. In JSON they are keyed by chance.
    #[serde(serialize_with = "by_chance", skip_serializing_if = "Vec::is_empty")]
    pub quantiles: Vec<Quantile>,
    /// In order. In JSON they are keyed by steps.
    #[serde(serialize_with = "by_steps", skip_serializing_if = "Vec::is_empty")]
    pub within: Vec<Within>,
    /// Why the mean is what it is.
    pub explanation: Option<String>,
    /// Each method that proved the mean.
    pub methods: Vec<MethodResult>,
    /// The simulation, if one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub simulation: Option<Simulation>,
    /// The first-passage equations, if they were asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub equations: Vec<String>,
    /// Why something that was asked for is missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What was assumed or repaired.
    pub notices: Vec<String>,
    #[serde(skip)]
    pub(crate) has_spread: bool,
    #[serde(skip)]
    fractions: Fractions,
    #[serde(skip)]
    source: (Chain, u32, Vec<u32>),
}

impl Passage {
    pub(crate) fn unknown(
        chain: &Chain,
        start: u32,
        targets: &[u32],
        question: &Question,
        options: &Options,
    ) -> Self {
        let (source, wording) = (&chain.0, options.chosen_wording());
        Self {
            game: source.name(),
            rules: source.rules(),
            from: source.state_name(start),
            to: targets.iter().map(|&target| source.state_name(target)).collect(),
            probability: None,
            mean: None,
            variance: None,
            mean_given_arrival: None,
            quantiles: Vec::new(),
            within: Vec::new(),
            explanation: None,
            methods: Vec::new(),
            simulation: None,
            equations: Vec::new(),
            reason: None,
            notices: source.notices(wording),
            has_spread: !question.is_mean_only
                && !matches!(question.method, Method::Reversible | Method::Simulation),
            fractions: Fractions { in_full: question.is_exact, wording },
            source: (chain.clone(), start, targets.to_vec()),
        }
    }

    /// About the mean steps of the walks that arrive, if that is known.
    pub(crate) fn length(&self) -> Option<f64> {
        self.mean_given_arrival.as_ref().or(self.mean.as_ref()).and_then(|mean| mean.approx)
    }

    /// Such as `return to a1` or `reach a1 from h8`, with an ending for the verb.
    fn event(&self, [to_return, to_reach]: [&str; 2]) -> String {
        match self.to == [self.from.clone()] {
            true => format!("{to_return} to {}", excerpt(&self.from)),
            false => format!("{to_reach} {} from {}", alternatives(&self.to), excerpt(&self.from)),
        }
    }

    /// The answer in one sentence.
    pub fn sentence(&self) -> String {
        let walk = self.source.0.0.walk();
        let (walker, step) = walk.map_or(("The walk".to_owned(), "step"), |walk| {
            (format!("A random {}", walk.piece().name()), "move")
        });
        let does = self.event(["returns", "reaches"]);
        let simulated = self.simulation.filter(|it| it.arrivals == it.walks);
        match (&self.probability, &self.mean, simulated.and_then(|it| it.mean_given_arrival)) {
            (_, Some(mean), _) if mean.approx.is_some() => {
                let figure = mean.figure();
                let plural = if figure == "1" { "" } else { "s" };
                format!("{walker} {does} in {figure} {step}{plural} on average.")
            }
            (Some(chance), ..) if chance.exact.as_deref() == Some("0") => {
                format!("{walker} never {does}.")
            }
            (Some(chance), ..) if chance.figure() == "1" => {
                format!("{walker} almost always {does}, but may not, so the mean is infinite.")
            }
            (Some(chance), ..) => {
                format!("{walker} {does} with chance {}, so the mean is infinite.", chance.figure())
            }
            (.., Some(mean)) => format!(
                "{walker} {does} in about {} {step}s on average, by simulation.",
                significant(mean.estimate, 4)
            ),
            _ => format!("The mean {step}s to {} are not proved.", self.event(["return", "reach"])),
        }
    }

    /// A plot of the chance of arriving at each step.
    pub fn picture(&self, options: &Options) -> Result<Picture, Error> {
        let ((chain, start, targets), budget) = (&self.source, options.budget(None));
        let inner = chain.0.chain(&budget)?;
        let passage = FirstPassage::new(&inner, vec![*start], targets, Precision::Automatic);
        let approx = |quantity: &Option<Quantity>| quantity.as_ref().and_then(|it| it.approx);
        let overall = approx(&self.probability)
            .or(self.simulation.map(|it| it.probability.estimate))
            .unwrap_or(1.0);
        let title = format!("Steps to {}", self.event(["return", "reach"]));
        plot::distribution(&passage, &title, "step", overall, approx(&self.mean), &budget)
    }
}

/// A variance, with the standard deviation in place of a long fraction.
pub(super) fn variance_rows(
    variance: Option<&Quantity>,
    fractions: Fractions,
) -> impl Iterator<Item = Vec<String>> {
    let deviation = variance.and_then(|variance| variance.approx).filter(|it| it.is_finite());
    let deviation = deviation
        .map(|it| vec!["Standard deviation".to_owned(), significant(it.sqrt(), 6), String::new()]);
    variance.map(|variance| fractions.row("Variance", variance)).into_iter().chain(deviation)
}

impl Sealed for Passage {}

impl Report for Passage {
    fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct WithSpread<'a> {
            #[serde(flatten)]
            passage: &'a Passage,
            variance: &'a Option<Quantity>,
            mean_given_arrival: &'a Option<Quantity>,
        }
        match self.has_spread {
            true => json(&WithSpread {
                passage: self,
                variance: &self.variance,
                mean_given_arrival: &self.mean_given_arrival,
            }),
            false => json(self),
        }
    }

    fn is_decided(&self) -> bool {
        self.reason.is_none()
    }

    fn notices(&self) -> &[String] {
        &self.notices
    }
}

impl fmt::Display for Passage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        paragraph(f, &self.sentence())?;
        let stopped = self.reason.as_ref().map(|it| format!("The work stopped early: {it}."));
        for text in self.explanation.iter().chain(&stopped) {
            writeln!(f)?;
            paragraph(f, text)?;
        }
        let row = |label: &str, quantity: &Quantity| self.fractions.row(label, quantity);
        let mut rows: Vec<_> =
            self.probability.iter().map(|chance| row("Chance of arrival", chance)).collect();
        match &self.methods[..] {
            [] | [_] => rows.extend(self.mean.iter().map(|mean| row("Mean", mean))),
            several => rows.extend(several.iter().map(|it| {
                let way = if it.method == "linear" { "equations" } else { "shortcut" };
                row(&format!("Mean by the {way}"), &it.mean)
            })),
        }
        let is_sure = self.mean.as_ref().is_some_and(|mean| mean.approx.is_some());
        let given_arrival = self.mean_given_arrival.as_ref().filter(|_| !is_sure);
        rows.extend(given_arrival.map(|mean| row("Mean given arrival", mean)));
        rows.extend(self.simulation.iter().flat_map(Simulation::rows));
        rows.extend(variance_rows(self.variance.as_ref(), self.fractions));
        rows.extend(self.quantiles.iter().map(Quantile::row));
        rows.extend(self.within.iter().map(|it| {
            row(&format!("Chance within {}", counted(it.steps, "step", "steps")), &it.chance)
        }));
        if !rows.is_empty() {
            writeln!(f)?;
            columns(f, 3, rows)?;
        }
        if let Some(first) = self.equations.first() {
            let meaning = if first.starts_with('m') {
                "m(s) is the mean steps to arrive from s"
            } else {
                "p(s) is the chance to arrive from s"
            };
            writeln!(f, "\nThe equations, where {meaning}:\n{}", self.equations.join("\n"))?;
        }
        write_rules(f, &self.rules)
    }
}
