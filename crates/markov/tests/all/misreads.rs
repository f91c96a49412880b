//! What a file says is used, named in a notice, or refused.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;

use foregone_core::{Budget, Stop};
use foregone_formats::ReadError;
use foregone_markov::RBig;
use foregone_markov::read::{NamedChain, Reading};

use crate::common::read;

const WEIGHTS: Reading = Reading {
    format: None,
    are_weights: true,
    is_undirected: false,
    is_transposed: false,
    is_unweighted: false,
};

/// The chance of each arc, by the names of its ends.
fn arcs(NamedChain { chain, names, .. }: &NamedChain) -> BTreeMap<String, String> {
    let row = |from: u32| {
        chain.arcs(from).map(move |(to, weight)| {
            let chance = RBig::from_parts(weight.clone().into(), chain.total(from).clone());
            (format!("{}>{}", names[from as usize], names[to as usize]), chance.to_string())
        })
    };
    (0..chain.states()).flat_map(row).collect()
}

fn assert_arcs(text: &str, reading: Reading, expected: &str, notice: &str) {
    let chain = read(text, reading).unwrap_or_else(|error| panic!("{error} in:\n{text}"));
    let found: Vec<_> =
        arcs(&chain).into_iter().map(|(arc, chance)| format!("{arc} {chance}")).collect();
    assert_eq!(found.join(", "), expected, "{text}");
    let notices: String = chain.notices.iter().map(ToString::to_string).collect();
    assert!(notices.contains(notice), "{text}: {notices}");
}

#[test]
fn a_state_on_one_axis_alone_is_a_state() {
    let expected = "1>2 1, 2>2 1/2, 2>3 1/2, 3>3 1";
    for text in [
        "from,2,3\n1,4,0\n2,1,1",
        ",3,2\n1,0,4\n2,1,1",
        "\"\",\"X2\",\"X3\"\n\"1\",4,0\n\"2\",1,1",
        "col_0  2  3  All\nrow_0\n1  4  0  4\n2  1  1  2\nAll 5 1 6",
    ] {
        assert_arcs(text, WEIGHTS, expected, "only one of the two: `1`, `3`");
    }
}

#[test]
fn repeated_edges_add_up_unless_the_graph_is_strict() {
    let (twice, once) = ("a>b 2/3, a>c 1/3, b>a 1, c>a 1", "a>b 1/2, a>c 1/2, b>a 1, c>a 1");
    let undirected = Reading { is_undirected: true, ..Reading::default() };
    assert_arcs("a b\na b\na c", undirected, twice, "");
    assert_arcs("a b\nb a\na c", undirected, once, "both ends");
    for (text, expected) in [
        ("a b\na b\na c\nb a\nc a", twice),
        ("graph { a -- b; b -- a; a -- c }", twice),
        ("strict graph { a -- b; b -- a; a -- c }", once),
        ("strict graph { a -- b [weight=5]; a -- c [weight=1]; b -- a [weight=2] }", twice),
        ("digraph { a -> b [dir=both]; a -> c; a -> c [dir=back] }", once),
        ("Source,Target,Type,Id\na,b,Undirected,7\nb,a,Undirected,8\na,c,Undirected,9", twice),
        (
            "Source,Target,Type,Id,Weight\na,b,Undirected,7,2\na,c,Directed,8,1\nc,a,Directed,9,4",
            twice,
        ),
    ] {
        assert_arcs(text, Reading::default(), expected, "");
    }
}

#[test]
fn data_and_comments_are_told_apart_or_named() {
    for mark in ["#", "%", "//"] {
        let text = format!("{mark} from the survey\n{mark}1,a,1\na,{mark}1,1");
        assert_arcs(&text, WEIGHTS, &format!("{mark}1>a 1, a>{mark}1 1"), "");
    }
    assert_arcs("#go,a,1\na,a,1", WEIGHTS, "#go>a 1, a>a 1", "taken as data: line 1");
    assert_arcs("a,b,1\n#a,a,1\nb,a,1", WEIGHTS, "a>b 1, b>a 1", "taken as a comment: line 2");
    assert_arcs("The chain of May\n.0 1\n1 0", WEIGHTS, "1>2 1, 2>1 1", "not read as data: line 1");
    assert_arcs("0 1\n1 2\n2 0", WEIGHTS, "0>1 1, 1>2 1, 2>0 1", "list of edges");
    assert_arcs("from,to,p,year\na,a,1,2026", WEIGHTS, "a>a 1", "`year` was left out");
    assert_arcs("a a {'weight': 2, 'km': 3}", WEIGHTS, "a>a 1", "`km` was left out");
    assert_arcs("caf\u{e9} cafe\u{301} 1", WEIGHTS, "café>café 1", "");
}

#[test]
fn a_quoted_label_is_one_label_and_rewards_are_named() {
    let text = "@type: DTMC\n@reward_models\ncost\n@nr_states\n1\n@model\nstate 0 [2] \"not [yet] done\" init\n0 : 1";
    let chain = read(text, Reading::default()).unwrap();
    assert_eq!(chain.labels, [("not [yet] done".to_owned(), 0), ("init".to_owned(), 0)]);
    assert!(chain.notices[0].text.contains("`cost`"));
}

/// Each way of damaging one token or line of a text.
fn damaged(text: &str) -> Vec<String> {
    let is_part = |it: char| it.is_alphanumeric() || it == '.';
    let starts =
        text.char_indices().filter(|&(at, it)| is_part(it) && !text[..at].ends_with(is_part));
    let mut texts = Vec::new();
    for (start, _) in starts {
        let end = text[start..].find(|it| !is_part(it)).map_or(text.len(), |length| start + length);
        let token = &text[start..end];
        // One state's name for another's would make another good file.
        let slips = match token.parse::<f64>() {
            Ok(_) => vec![
                format!("{token}O"),
                format!("l{token}"),
                format!("#{token}"),
                "NA".into(),
                "#REF!".into(),
            ],
            Err(_) => vec![format!("{token}q"), format!("#{token}"), format!("%{token}")],
        };
        texts.extend(slips.iter().map(|slip| [&text[..start], slip, &text[end..]].concat()));
    }
    texts
}

#[test]
fn damage_to_one_token_is_never_silent() {
    let files = [
        "2 1 1\n3 8 2\n5 6 7",
        "2,1,1,4\n3,8,2,4\n5,6,7,4\n9,9,8,7",
        "[[2, 1], [3, 8]]",
        ",ab,cd,ef\nab,2,1,1\ncd,3,8,2\nef,5,6,7",
        "Counts\n,ef,ab,cd\nab,2,1,1\ncd,3,8,2\nef,5,6,7\nTotal,10,15,10",
        "    ab cd\nab 2 1\ncd 3 8",
        "ab,cd,2\nab,ab,1\ncd,ab,3\ncd,cd,8",
        "ab cd 2\nab ab 1\ncd ab 3\ncd cd 8",
        "to,from,weight\nab,cd,2\nab,ab,1\ncd,ab,3\ncd,cd,8",
        "Source,Target,Type,Weight\nab,cd,Undirected,2\nab,ab,Directed,1\ncd,cd,Directed,8",
        "ab cd {'weight': 2}\nab ab {'weight': 1}\ncd ab {'weight': 3}",
        "{\"ab\": {\"ab\": 2, \"cd\": 1}, \"cd\": {\"ab\": 3, \"cd\": 8}}",
        "digraph { ab -> cd [weight=2]; ab -> ab [weight=1]; cd -> ab [weight=3] }",
        "%%MatrixMarket matrix coordinate integer general\n2 2 3\n1 1 2\n1 2 1\n2 1 3",
        "2 3\n0 0 2\n0 1 1\n1 0 3",
    ];
    let (mut silent, mut tried) = (Vec::new(), 0);
    for file in files {
        let good = read(file, WEIGHTS).unwrap_or_else(|error| panic!("{error} in:\n{file}"));
        for text in damaged(file) {
            let Ok(found) = read(&text, WEIGHTS) else { continue };
            // A new name on one arc is a new state, and the file is as good as the old.
            let is_renamed = found.names.len() == good.names.len() + 1
                && found.chain.arc_count() >= good.chain.arc_count()
                && good.names.iter().all(|name| found.names.contains(name));
            let is_named = found.notices.iter().any(|notice| !good.notices.contains(notice));
            silent
                .extend((arcs(&found) != arcs(&good) && !is_named && !is_renamed).then_some(text));
            tried += 1;
        }
    }
    assert!(
        silent.is_empty() && tried > 100,
        "{tried} were read; these silently:\n\n{}",
        silent.join("\n\n")
    );
}

#[test]
fn reading_keeps_to_its_budget() {
    let list: String = (0..20_000).map(|state| format!("s{state} s{} 1\n", state + 1)).collect();
    let (dot, cancelled) =
        (format!("digraph {{ {} }}", "a -> b\n".repeat(20_000)), Budget::unlimited());
    cancelled.cancelled.store(true, Ordering::Relaxed);
    let matrix = format!("{}1\n", "1 ".repeat(199)).repeat(200);
    for text in [list, dot, matrix] {
        for (budget, expected) in [
            (Budget::unlimited().holding(2 * text.len() as u64), Stop::OutOfMemory),
            (Budget::unlimited().within(0.0), Stop::OutOfTime),
            (cancelled.clone(), Stop::Cancelled),
        ] {
            let read = foregone_markov::read::read(&text, WEIGHTS, &budget);
            assert!(matches!(read, Err(ReadError::Stop(stop)) if stop == expected), "{expected}");
        }
    }
}
