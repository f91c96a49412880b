//! What a file says is used, named in a notice, or refused.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;

use foregone_core::{Budget, Stop};
use foregone_formats::ReadError;
use foregone_markov::RBig;
use foregone_markov::read::{ChainFormat, NamedChain, Reading};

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

fn assert_refused(text: &str, reading: Reading, place: &str, words: &str) {
    let error = read(text, reading).expect_err(text);
    let message = format!("{} {}", error.cause, error.fix);
    assert!(text[error.span] == *place && message.contains(words), "{text}: {message}");
}

/// The chain of the counts 1, 4, 2 and 1.
const LETTERED: &str = "a>a 1/5, a>b 4/5, b>a 2/3, b>b 1/3";
const NUMBERED: &str = "1>1 1/5, 1>2 4/5, 2>1 2/3, 2>2 1/3";

#[test]
fn the_labels_of_the_axes_are_followed_or_asked_about() {
    let transposed = Reading { is_transposed: true, ..WEIGHTS };
    for text in [
        "from  a  b\nto        \na     1  2\nb     4  1\n",
        "previous a b\nstate\na 1 2\nb 4 1",
        "   from\nto  a b\n  a 1 2\n  b 4 1",
        "to\\from,a,b\na,1,2\nb,4,1",
    ] {
        assert_arcs(text, WEIGHTS, LETTERED, "was transposed");
        assert_arcs(text, transposed, LETTERED, "");
    }
    assert_arcs("   from\nto  1 2\n  1 1 2\n  2 4 1", WEIGHTS, NUMBERED, "was transposed");
    assert_refused("to,a,b\na,1,2\nb,4,1", WEIGHTS, "to", "::transpose");
    assert_arcs("to,a,b\na,1,2\nb,4,1", transposed, LETTERED, "");
    assert_arcs("to,a,b\na,1/5,4/5\nb,2/3,1/3", WEIGHTS, LETTERED, "each row was taken");
    assert_arcs("to a b\na 1 4\nb 2 1", WEIGHTS, LETTERED, "each row was taken");
    for text in
        ["  to\nfrom a b\na 1 4\nb 2 1", "to a b\nfrom\na 1 4\nb 2 1", "from/to,a,b\na,1,4\nb,2,1"]
    {
        assert_arcs(text, WEIGHTS, LETTERED, "");
        assert_eq!(read(text, WEIGHTS).unwrap().notices, [], "{text}");
    }
}

#[test]
fn a_heading_that_a_program_made_up_is_no_edge() {
    for heading in ["from,to,0", "today,tomorrow,0", "0,1,2", "V1,V2,V3"] {
        assert_arcs(
            &format!("{heading}\na,a,1\na,b,4\nb,a,2\nb,b,1"),
            WEIGHTS,
            LETTERED,
            "heading",
        );
    }
    assert_arcs("to,from,0\n1,1,1\n2,1,4\n1,2,2\n2,2,1", WEIGHTS, NUMBERED, "heading");
    assert_arcs("V1,V2\nV2,V1", WEIGHTS, "V1>V2 1, V2>V1 1", "");
    let (text, usual) = ("0,1,2\n0,1,.5\n0,2,.5\n1,2,1\n2,0,1", Reading::default());
    assert_arcs(text, usual, "0>1 1/2, 0>2 1/2, 1>2 1, 2>0 1", "taken as a heading");
    assert_arcs(text, WEIGHTS, "0>1 5/6, 0>2 1/6, 1>2 1, 2>0 1", "if it is a heading");
}

#[test]
fn row_numbers_are_no_states() {
    let edges = Reading { format: Some(ChainFormat::Edges), ..WEIGHTS };
    let counts = "\"\",\"Var1\",\"Var2\",\"Freq\"\n\"1\",\"a\",\"a\",1\n\"2\",\"b\",\"a\",2\n\"3\",\"a\",\"b\",4\n\"4\",\"b\",\"b\",1";
    for reading in [WEIGHTS, edges] {
        for text in [
            counts,
            "Var1 Var2 Freq\n1 a a 1\n2 b a 2\n3 a b 4\n4 b b 1",
            ",0,1,2\n0,a,a,1\n1,a,b,4\n5,b,a,2\n7,b,b,1",
        ] {
            assert_arcs(text, reading, LETTERED, "the heading was read");
        }
        assert_arcs(
            &counts.replace("\"a\"", "\"1\"").replace("\"b\"", "\"2\""),
            reading,
            NUMBERED,
            "",
        );
        assert_arcs(",V1,V2\n1,a,b\n2,b,a\n3,a,a", reading, "a>a 1/2, a>b 1/2, b>a 1", "");
    }
    for reading in [Reading::default(), edges] {
        let expected = "0>1 1/2, 0>2 1/2, 1>2 1, 2>0 1";
        assert_arcs(",0,1\n0,0,1\n1,0,2\n2,1,2\n3,2,0", reading, expected, "the heading was read");
    }
    assert_arcs(",V1,V2\n1,1,4\n2,2,1", WEIGHTS, NUMBERED, "");
    let crosstab = ",X1,X2\n1,1,4\n2,2,1\n3,0,2";
    assert_arcs(crosstab, WEIGHTS, &format!("{NUMBERED}, 3>2 1"), "read as a matrix");
}

#[test]
fn networkx_lists_of_neighbours_are_known_by_their_header() {
    let file = |body: &str| format!("#-\n# GMT Wed Dec 30 04:56:06 2026\n# \n{body}\n");
    let expected = "0>1 1/2, 0>2 1/2, 1>0 1/2, 1>2 1/2, 2>2 1";
    for body in ["0 1 2\n1 0 2\n2", "0,1,2\n1,0,2\n2", "0 2\n1 {}\n2 {}\n1 2\n0 {}\n2 {}\n2 0"] {
        assert_arcs(&file(body), WEIGHTS, expected, "neighbours");
    }
    assert_refused(&file("0 2\n1 {}"), WEIGHTS, "0 2", "ends too soon");
    let edges = Reading { format: Some(ChainFormat::Edges), ..WEIGHTS };
    assert_arcs(&file("a a 1\na b 4\nb a 2\nb b 1"), edges, LETTERED, "");
}

#[test]
fn what_a_program_prints_around_a_matrix_is_no_state() {
    let (expected, usual) = ("1>1 1/2, 1>2 1/2, 2>1 1/4, 2>2 3/4", Reading::default());
    let under = |top: &str| format!("{top}\n 0.5 0.5\n 0.25 0.75\n");
    for top in [
        ">> P\n\nP =\n",
        "julia> P\n2×2 Matrix{Float64}:",
        "> print(P)",
        "octave:2> P",
        "Transition matrix",
        "My data:",
        "my data\nP =",
    ] {
        assert_arcs(&under(top), usual, expected, "not read as data: line 1");
    }
    assert!(read(&under("Weather model"), usual).unwrap().notices[0].text.contains("title"));
    assert_arcs("> 50,a,1\na,> 50,1", usual, "> 50>a 1, a>> 50 1", "");
    assert_refused(&under("P =\n\n 1.0e+03 *\n"), usual, "1.0e+03 *", "::weights");
    assert_arcs(&under("P =\n\n 1.0e+03 *\n"), WEIGHTS, expected, "factor");
    for text in [
        "Out[3]= {{1/2, 1/2}, {1/4, 3/4}}",
        "In[3]:= P\n\nOut[3]//InputForm= {{5.*^-1, 0.5}, {0.25, 0.75}}",
        "{{0.5`, 0.5`}, {0.25`, 0.75`16.}}",
        ">>> P\narray([[0.5 , 0.5 ],\n       [0.25, 0.75]])\n>>> ",
        ">> P = [.5 .5; .25 .75]",
    ] {
        assert_arcs(text, usual, expected, "");
    }
    assert_refused("{{1 - p, p}, {q, 1 - q}}", usual, "1 - p", "not a number");
    assert_refused("{{0.9, 1.*10^-1}, {0.25, 0.75}}", usual, "1.*10^-1", "not a number");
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
