//! Draws a distribution as bars.

use foregone_core::{Budget, Error, excerpt, words};
use foregone_markov::FirstPassage;
use foregone_present::Picture;
use foregone_present::picture::{Canvas, FAINT, INK, text_width};

/// A round step that cuts `0..most` into a few parts.
fn tick(most: f64) -> f64 {
    let power = 10.0_f64.powf((most / 6.0).log10().floor());
    [1.0, 2.0, 5.0, 10.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|step| most / step <= 8.0)
        .unwrap_or(10.0 * power)
}

/// The chance of arriving at each step, up to where 99% of all arrivals have happened.
pub(crate) fn distribution(
    passage: &FirstPassage,
    title: &str,
    unit: &str,
    overall: f64,
    mean: Option<f64>,
    budget: &Budget,
) -> Result<Picture, Error> {
    const MOST_BARS: usize = 1280;
    const LEAST_BARS: usize = 6;
    const AREA: [f64; 4] = [80.0, 70.0, 640.0, 300.0];
    // Bars are joined in pairs whenever there are too many.
    let (mut bars, mut span, mut sum, mut steps): (Vec<f64>, usize, f64, usize) =
        (Vec::new(), 1, 0.0, 0);
    for chance in passage.distribution().chances() {
        if steps % span == 0 {
            budget.check()?;
            if sum >= 0.99 * overall && bars.len() >= LEAST_BARS {
                break;
            } else if bars.len() == MOST_BARS {
                (bars, span) = (bars.chunks(2).map(|pair| pair.iter().sum()).collect(), 2 * span);
            }
            bars.push(0.0);
        }
        bars[steps / span] += chance;
        (sum, steps) = (sum + chance, steps + 1);
    }

    let ([left, top, width, height], mut canvas) = (AREA, Canvas::default());
    let (last, tallest) = (
        (bars.len() * span).max(1) as f64,
        bars.iter().fold(1e-300, |most: f64, &bar| most.max(bar)) / span as f64,
    );
    let tallest = if sum > 0.0 { tallest } else { 1.0 };
    let (x, y) = (
        |step: f64| left + width * (step - 0.5) / last,
        |chance: f64| top + height * (1.0 - chance / tallest),
    );
    for level in
        (0..).map(|count| f64::from(count) * tick(tallest)).take_while(|&level| level <= tallest)
    {
        canvas.add(format_args!(
            r##"<path class="rule" d="M{left} {:.1}h{width}" stroke="#dfe2e6"/>"##,
            y(level)
        ));
        let label = words::significant(level, 3);
        canvas.text(
            [left - 8.0 - text_width(&label, 12.0), y(level).round() + 4.0],
            12.0,
            FAINT,
            &label,
        );
    }
    for (number, bar) in bars.iter().enumerate() {
        let (from, summit, across) =
            (x((number * span) as f64 + 0.5), y(bar / span as f64), width / bars.len() as f64);
        canvas.add(format_args!(
            r##"<rect x="{:.2}" y="{summit:.2}" width="{:.2}" height="{:.2}" fill="#3b7dc4"/>"##,
            from + 0.08 * across,
            (0.84 * across).max(1.0),
            top + height - summit
        ));
    }
    for step in
        (1..).map(|count| f64::from(count) * tick(last).max(1.0)).take_while(|&step| step <= last)
    {
        canvas.centred([x(step), top + height + 18.0], 12.0, FAINT, &words::significant(step, 6));
    }
    if let Some(mean) = mean.filter(|&mean| mean <= last) {
        canvas.add(format_args!(
            r##"<path class="mean" d="M{:.1} {top}v{height}" stroke="#b3261e" stroke-dasharray="5 4"/>"##,
            x(mean)
        ));
        canvas.centred(
            [x(mean), top - 6.0],
            12.0,
            INK,
            &format!("mean {}", words::significant(mean, 5)),
        );
    }
    canvas.text([left, 26.0], 16.0, INK, &excerpt(title));
    let shown = format!(
        "Chance of arriving at each {unit}{}. The bars hold {}% of all walks.",
        if span > 1 { format!(", as a mean of {span} {unit}s") } else { String::new() },
        words::significant(100.0 * sum, 3)
    );
    canvas.text([left, 46.0], 12.0, FAINT, &shown);
    canvas.centred(
        [left + width / 2.0, top + height + 40.0],
        13.0,
        INK,
        &format!("{}s", words::capitalised(unit)),
    );
    Ok(canvas.finish([left + width + 40.0, top + height + 56.0], title))
}
