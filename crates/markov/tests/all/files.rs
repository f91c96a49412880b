//! Chains as people and their tools really write them.

use foregone_markov::read::{ChainFormat, NamedChain, Reading};

use crate::common::{chances, read};

const PLAIN: &str = "1/2 1/4 1/4\n0 4/5 1/5\n0 0 1";

fn chain(text: &str, reading: Reading) -> NamedChain {
    read(text, reading)
        .unwrap_or_else(|error| panic!("{error} at {:?} in:\n{text}", &text[error.span.clone()]))
}

fn assert_reads(names: [&str; 3], texts: &[&str]) {
    for text in texts {
        let found = chain(text, Reading::default());
        assert_eq!(found.names, names, "{text}");
        assert_eq!(
            chances(&found.chain),
            chances(&chain(PLAIN, Reading::default()).chain),
            "{text}"
        );
    }
}

#[test]
fn a_matrix_with_no_names_counts_from_one() {
    assert_reads(
        ["1", "2", "3"],
        &[
            "0.5,0.25,0.25\n0,0.8,0.2\n0,0,1\n",
            "0,5;0,25;0,25\n;0,8;0,2\n;;1",
            "0,5 0,25 0,25\n0 0,8 0,2\n0 0 1",
            "50%\t25%\t25%\n\t80%\t20%\n\t\t100%",
            "5E-1, 2.5e-01, .25\n-, .8, .2\n-, -, 1",
            "\"0,5\",\"0,25\",\"0,25\"\n0,\"0,8\",\"0,2\"\n0,0,1",
            "The chain of May, 2026\n\n# a comment\n.5 .25 .25  \n\n0 .8 .2\n0 0 1\nSource: made up",
            ",,,,\n,.5,.25,.25,\n,0,.8,.2,\n,0,0,1,\n,,,,",
            "[[0.5  0.25 0.25]\n [0.   0.8  0.2 ]\n [0.   0.   1.  ]]",
            "P = np.array([[1/2, 1/4, 1/4], [0, 0.8, 0.2], [0, 0, 1]])",
            "[.5 .25 .25; 0 .8 .2; 0 0 1]",
            "     [,1] [,2] [,3]\n[1,]  0.5 0.25 0.25\n[2,]  0.0 0.80 0.20\n[3,]  0.0 0.00 1.00",
            "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0.5,0.25,0.25\n\"2\",0,0.8,0.2\n\"3\",0,0,1",
            "\"\",\"X1\",\"X2\",\"X3\"\n\"1\",0.5,0.25,0.25\n\"2\",0,0.8,0.2\n\"3\",0,0,1",
            "P =\n\n    0.5000    0.2500    0.2500\n         0    0.8000    0.2000\n 0 0 1.0000",
            "3×3 Matrix{Rational{Int64}}:\n 1//2  1//4  1//4\n  ⋅    4//5  1//5\n  ⋅  ⋅  1",
            "{{1/2, 1/4, 1/4}, {0, 0.8, 0.2},\n {0, 0, 1}}",
            "P = [.5 0 0; .25 .8 0; .25 .2 1]'",
            "\"\",\"X3\",\"X1\",\"X2\"\n\"1\",.25,.5,.25\n\"2\",.2,0,.8\n\"3\",1,0,0",
            "from,1.0,2.0,3.0\n1,.5,.25,.25\n2,0,.8,.2",
            "to     1     2     3\nfrom\n1    0.5  0.25  0.25\n2    0.0  0.80  0.20",
            "1 .5 .25 .25\n2 0 .8 .2\n3 0 0 1",
            "%%MatrixMarket matrix array real general\n%\n3 3\n.5\n0\n0\n.25\n.8\n0\n.25\n.2\n1",
            "%%MatrixMarket matrix coordinate real general\n3 3 6\n1 1 .5\n1 2 .25\n1 3 .25\n2 2 .8\n2 3 .2\n3 3 1",
        ],
    );
}

#[test]
fn states_with_numbers_of_their_own_keep_them() {
    assert_reads(
        ["0", "1", "2"],
        &[
            ",0,1,2\n0,0.5,0.25,0.25\n1,0.0,0.8,0.2\n2,0.0,0.0,1.0",
            "0,1,2\n0.5,0.25,0.25\n0.0,0.8,0.2\n0.0,0.0,1.0",
            "     0     1     2\n0  0.5  0.25  0.25\n1  0.0  0.80  0.20\n2  0.0  0.00  1.00",
            "0 0 .5\n0 1 .25\n0 2 .25\n1 1 .8\n1 2 .2\n2 2 1",
            "3 6\n0 0 .5\n0 1 .25\n0 2 .25\n1 1 .8\n1 2 .2 go\n2 2 1",
            "# Transitions (DTMC)\n3 6\n0 0 .5\n0 1 .25\n0 2 .25\n1 1 .8\n1 2 .2 go\n2 2 1",
            "digraph M { 0 -> 0 [label=\"0.5:a\"]; 0 -> {1 2} [label=\"1/4:a\"]; 1 -> 1 [label=.8]; 1 -> 2 [label=\"0.2:b2\"] }",
            "dtmc\n0 0 .5\n0 1 .25\n0 2 .25\n1 1 .8\n1 2 .2\n2 2 1",
            "// model\n@type: DTMC\n@parameters\n\n@reward_models\nsteps\n@nr_states\n3\n@model\nstate 0 [1] init\n\taction 0 [0]\n\t\t0 : 1/2\n\t\t1 : 1/4\n\t\t2 : 1/4\nstate 1\n\taction 0\n\t\t1 : 0.8\n\t\t2 : 0.2\nstate 2 goal\n\taction 0\n\t\t2 : 1",
        ],
    );
    assert_reads(["10", "20", "30"], &["n,10,20,30\n10,.5,.25,.25\n20,0,.8,.2\n30,0,0,1"]);
}

#[test]
fn names_may_stand_above_beside_or_on_each_line() {
    assert_reads(
        ["a", "b", "c c"],
        &[
            ",a,b,c c\na,.5,.25,.25\nb,0,.8,.2\nc c,0,0,1",
            "sep=;\nWeather; by day\n;;;\nfrom \\ to;a;b;c c\na;0,5;0,25;0,25\nb;;0,8;0,2\nc c;;;1",
            "a,b,c c\n.5,.25,.25\n0,.8,.2\n0,0,1",
            "a,b,c c,note\n.5,.25,.25,guessed\n0,.8,.2,\n0,0,1,the end",
            "to,from,p,\na,a,.5,1\nb,a,.25,2\nc c,a,.25,3\nb,b,.8,4\nc c,b,.2,5",
            "a,.5,.25,.25\nb,0,.8,.2\nc c,0,0,1",
            ",a,b,c c\n0,.5,.25,.25\n1,0,.8,.2\n2,0,0,1",
            ",c c,a,b\na,.25,.5,.25\nb,.2,0,.8\nc c,1,0,0",
            "\"\",\"a\",\"b\",\"c.c\"\n\"a\",.5,.25,.25\n\"b\",0,.8,.2\n\"c c\",0,0,1",
            "\"a\" \"b\" \"c c\"\n\"a\" .5 .25 .25\n\"b\" 0 .8 .2\n\"c c\" 0 0 1",
            "      a    b  c c\na   0.5 0.25 0.25\nb   0.0 0.80 0.20\nc c 0.0 0.00 1.00",
            "state,a,b,c c,Total\na,.5,.25,.25,1\nb,0,.8,.2,1\nc c,0,0,1,1\nTotal,.5,1.05,1.45,3",
            "|  | a | b | c c |\n|---|---|---|---|\n| a | ½ | ¼ | ¼ |\n| b | 0 | .8 | .2 |\n| c c | 0 | 0 | 1 |",
            "from,to,probability\na,a,.5\na,b,.25\na,c c,.25\nb,b,.8\nb,c c,.2",
            "Title\np;source;target\n0,5;a;a\n0,25;a;b\n0,25;a;c c\n0,8;b;b\n0,2;b;c c\n1;c c;c c",
            "\"\",\"t0\",\"t1\",\"prob\"\n\"1\",\"a\",\"a\",.5\n\"2\",\"a\",\"b\",.25\n\"3\",\"a\",\"c c\",.25\n\"4\",\"b\",\"a\",0\n\"5\",\"b\",\"b\",.8\n\"6\",\"b\",\"c c\",.2",
            "today,tomorrow,odds\na,a,.5\na,b,.25\na,c c,.25\nb,b,.8\nb,c c,.2",
            "a a {'weight': 0.5}\na b {'weight': 0.25}\na \"c c\" {'k': 2, 'weight': np.float64(0.25)}\nb b {'weight': 0.8}\nb \"c c\" {'weight': 0.2}",
            ",a,b,c c\na,.5,.25,.25\nb,0,.8,.2",
            "#,c c,a,b\na,.25,.5,.25\nb,.2,0,.8\nc c,1,0,0",
            "{\"a\": {\"a\": 0.5, \"b\": 0.25, \"c c\": \"1/4\"},\n \"b\": {\"b\": 0.8, \"c c\": 0.2}}",
            "page,previous_page,share\na,a,.5\nb,a,.25\nc c,a,.25\nb,b,.8\nc c,b,.2",
            "# target,source,p\na,a,.5\nb,a,.25\nc c,a,.25\nb,b,.8\nc c,b,.2",
            "Toy \n A  3 - dimensional discrete Markov Chain defined by the following states: \n a, b, c c \n The transition matrix  (by cols)  is defined as follows: \n      a   b c c\na   0.50 0.0 0\nb   0.25 0.8 0\nc c 0.25 0.2 1",
            "a -> a 0.5\na -> b: 1/4\na->c c, 25%\nb -> b (0.8)\nb → c c 0,2",
            "/* weather */ digraph W { rankdir=LR; node [shape=circle]\n a -> a [label=\"0.5\"]; a -> {b \"c c\"} [label=\"1/4\"]\n subgraph { edge [weight=0.8] b:n -> b } b -> \"c c\" [label=wet, prob=.2] }",
        ],
    );
}

#[test]
fn flags_say_what_the_numbers_mean() {
    let usual = Reading::default();
    let same = |text: &str, reading: Reading, plain: &str| {
        assert_eq!(
            chances(&chain(text, reading).chain),
            chances(&chain(plain, usual).chain),
            "{text}"
        );
    };
    same("2 1 1\n0 8 2\n0 0 0", Reading { are_weights: true, ..usual }, PLAIN);
    same(".5 0 0\n.25 .8 0\n.25 .2 1", Reading { is_transposed: true, ..usual }, PLAIN);
    same("(0, 0) (1, 0) {}", Reading { is_undirected: true, ..usual }, "0 1\n1 0");
    let weights = Reading { are_weights: true, ..usual };
    same(",a,b,c\na,2,1,1\nb,,8,2\nc,,,", weights, PLAIN);
    assert!(
        chain("1 2 1\n2 3 1\n3 1 1", weights).notices[0]
            .remedies()
            .eq([&foregone_core::Remedy::Format("edges")])
    );
    let path = "0 1 0\n.5 0 .5\n0 1 0";
    same("a b\nb c\nc b", Reading { is_undirected: true, ..usual }, path);
    same("(0, 0) (0, 1) {}\n(0, 1) (0, 2) {}", Reading { is_undirected: true, ..usual }, path);
    same("(0,0) (0,1) {}\n(0,1) (0,2) {}", Reading { is_undirected: true, ..usual }, path);
    same("a b\nb 1\n1 b", Reading { is_undirected: true, ..usual }, path);
    same("graph { a -- b -- c }", usual, path);
    same("source,target\na,b\nb,a\nb,c\nc,b", usual, path);
    same("%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 2", usual, path);
    same(
        "1 2 1\n2 3 1\n3 1 1",
        Reading { format: Some(ChainFormat::Edges), ..usual },
        "0 1 0\n0 0 1\n1 0 0",
    );
    same(",up,down\nup,0,1\ndown,1,0", usual, "0 1\n1 0");
    same("up 0 1\ndown 1 0", usual, "0 1\n1 0");
    same(".3333333 .6666666\n0 1", usual, "1/3 2/3\n0 1");
    assert_eq!(chain(".3333333 .6666666\n0 1", usual).notices.len(), 1);
}

#[test]
fn a_fault_has_its_place_and_its_fix() {
    for (text, place, words) in [
        (".998 .001\n0 1", ".998 .001", "0.999|::weights"),
        (".5 0\n.5 1", ".5 0", "::transpose"),
        ("3 1\n2 2", "3 1", "::weights"),
        ("0 1\n0 0", "0 0", "chance of 1"),
        ("1.5 -0.5\n0 1", "-0.5", "negative"),
        (".5 .5 0\n.5 .5\n0 0 1", ".5 .5", "2 entries|3 states"),
        (".5,.5,0\n0,1,0,.1\n0,0,1", "0,1,0,.1", "4 entries"),
        (".5 .5 0\n0 .5 .5", ".5 .5 0", "not square"),
        (",a,b\na,.5,NA\nb,0,1", "NA", "not a number"),
        (",a,b\na,.5,02-Jan\nb,0,1", "02-Jan", "date"),
        (",sun,rian\nsun,.5,.5\nrain,0,1", "rian", "`rain`"),
        (",a,a\na,.5,.5\nb,0,1", "a", "two states"),
        ("sunny rainy 1\nrainy suny .5\nrainy sunnny .5", "sunnny", "`sunny`"),
        ("a b .5\na c c .5", "a c c .5", "quotes"),
        ("a,b,.5\na,c\nb,a,1\nc,a,1", "a,c", "no number"),
        ("from,to,p\na,b,\nb,a,", "from,to,p", "empty"),
        ("a,b\n.5,.5\n#DIV/0!,1", "#DIV/0!", "not a number"),
        ("a -- b 1\nb -- a 2", "2", "one weight"),
        ("2 2\n0 1 1\n1 2 1", "2", "0 to 1"),
        ("mdp\n0 0 1 1", "mdp", "DTMC"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 3\n1 1 1\n2 2 1", "3", "cut"),
        ("# Transitions (CTMC)\n2 2\n0 1 1\n1 0 1", "CTMC", "CTMC|DTMC"),
        ("2 4 4\n0 0 1 1\n0 1 0 1\n1 0 1 1\n1 1 0 1", "2 4 4", "MDP"),
        ("# Transition rewards\n2 2\n0 1 1\n1 0 1", "Transition rewards", "rewards"),
        ("digraph { 0 -> n0_1 [arrowhead=none,label=1]; n0_1 -> 0 [label=1] }", "->", "MDP"),
        ("%%MatrixMarket matrix array real skew-symmetric\n1 1", "skew-symmetric", "banner"),
        (
            "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1",
            "2 1 1",
            "general",
        ),
        ("a,c,1O\na,b,10\nb,a,5\nc,a,1", "1O", "not a number"),
        (",a,b\na,.5,.5\nb,NA,1", "NA", "not a number"),
        (",a,b\na,NA,NA\nb,0,1", "NA", "not a number"),
        ("a b {'length': 2}\nb a {'length': 3}", "length", "weight"),
        ("from,to,km,minutes\na,b,1,2\nb,a,1,3", "km", "`minutes`"),
        ("{\"states\": [\"a\", \"b\"], \"P\": [[0, 1], [1, 0]]}", "\"P\"", "matrix alone"),
        ("digraph { a -> }", "}", "a name"),
        (" \n", "", "no chain"),
    ] {
        let error = read(text, Reading::default()).expect_err(text);
        let message = format!("{} {}", error.cause, error.fix);
        assert_eq!(&text[error.span], place, "{message}");
        assert!(words.split('|').all(|word| message.contains(word)), "{text}: {message}");
    }
    let thousands =
        read("a,b,\"1,500\"\na,a,2", Reading { are_weights: true, ..Reading::default() });
    assert!(thousands.unwrap_err().cause.contains("thousands"));
    assert!(
        read(&format!("digraph {}", "{".repeat(100_000)), Reading::default())
            .unwrap_err()
            .cause
            .contains("nest")
    );
}
