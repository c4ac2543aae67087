//! Clauses, evaluated on a small made-up `scope`.

use minijinja::value::Serde;

use super::*;
use crate::engine::context::Context;
use crate::source::Fact;

const TABLE: ArtifactKind = ArtifactKind::named("table");
const LISTING: ArtifactKind = ArtifactKind::named("listing");

#[derive(Serialize)]
struct Facts {
    yes: Fact<bool>,
    no: Fact<bool>,
    old: Fact<bool>,
    word: Fact<&'static str>,
    lacking: Fact<bool>,
    unlisted: Fact<bool>,
    not_shown: Option<u64>,
    not_set: Fact<Option<u64>>,
}

fn context() -> Value {
    let facts = Facts {
        yes: Fact::plain(true),
        no: Fact::plain(false),
        old: Fact::plain(true).standing(Standing::EarlierBoot),
        word: Fact::plain("nfs"),
        lacking: Fact::Unknown(TABLE),
        unlisted: Fact::Unknown(LISTING),
        not_shown: None,
        not_set: Fact::plain(None),
    };
    Value::from_object(Context::default().with("scope", Value::from(Serde(facts))))
}

/// What a `when` list comes to, in a few words.
fn decided(when: &str) -> String {
    let rule = Rule::probe(&format!("when: {when}"));
    match (Evaluator { rule: &rule, trace: None }).all(&rule.file.when, &context()) {
        Ok(Truth::True { standing, .. }) => format!("true {standing:?}"),
        Ok(Truth::False) => "false".to_owned(),
        Ok(Truth::Unknown(needs)) => {
            format!("unknown {:?}", Vec::from_iter(needs.iter().map(|need| need.name())))
        }
        Err(error) => format!("error: {}", error.reason()),
    }
}

#[test]
fn a_clause_that_reads_an_unknown_is_unknown() {
    assert_eq!(decided("[scope.lacking]"), r#"unknown ["table"]"#);
    assert_eq!(decided("[not scope.lacking]"), r#"unknown ["table"]"#);
    assert_eq!(decided("[scope.lacking or scope.yes]"), r#"unknown ["table"]"#);
    assert_eq!(decided("[scope.not_shown > 1]"), "unknown []");
}

#[test]
fn what_is_known_to_be_unset_and_what_is_shown_stay_decided() {
    assert_eq!(decided("[scope.not_set is none]"), "true Current");
    assert_eq!(decided("[not shown(scope.lacking)]"), "true Current");
    assert_eq!(decided("[shown(scope.lacking) or scope.unlisted]"), r#"unknown ["listing"]"#);
}

#[test]
fn one_false_clause_decides_a_list_in_any_order() {
    assert_eq!(decided("[scope.lacking, scope.no]"), "false");
    assert_eq!(decided("[scope.no, scope.lacking]"), "false");
    assert_eq!(decided("[scope.lacking, scope.yes, scope.unlisted]"), r#"unknown ["table", "listing"]"#);
}

#[test]
fn one_true_clause_decides_any() {
    assert_eq!(decided("[any: [scope.lacking, scope.yes]]"), "true Current");
    assert_eq!(decided("[any: [scope.lacking, scope.no]]"), r#"unknown ["table"]"#);
    assert_eq!(decided("[any: [scope.no, not scope.yes]]"), "false");
}

#[test]
fn a_list_is_as_old_as_its_oldest_clause_and_any_as_new_as_its_newest() {
    assert_eq!(decided("[scope.yes, scope.old]"), "true EarlierBoot");
    assert_eq!(decided("[any: [scope.old, scope.yes]]"), "true Current");
}

#[test]
fn an_unknown_guard_excuses_a_failed_operation_and_not_a_missing_field() {
    assert!(decided("[scope.yes, scope.not_set + 1]").starts_with("error: invalid operation"));
    assert_eq!(decided("[scope.lacking, scope.not_set + 1]"), r#"unknown ["table"]"#);
    assert_eq!(decided("[scope.lacking, scope.yse]"), "error: there is no field `yse`");
}

#[test]
fn a_template_prints_an_unknown_as_a_word() {
    let rule = Rule::probe("when: [scope.yes]");
    let rendered =
        Evaluator { rule: &rule, trace: None }.render("{{ scope.lacking }}, {{ scope.no }}", &context());
    assert_eq!(rendered.unwrap().0, "unknown, false");
}

/// Brackets leave a clause to minijinja, and change nothing else.
#[test]
fn a_plain_clause_comes_to_what_minijinja_makes_of_it() {
    let fields = ["yes", "no", "old", "word", "lacking", "not_shown", "not_set", "absent"];
    let forms = ["X", "not X", "X == true", "X != false", "X == 'nfs'", "X != 'nfs'", "X == ''"];
    for field in fields {
        for operand in ["scope.X", "scope.X.inner", "shown(scope.X)"].map(|read| read.replace('X', field)) {
            for clause in forms.map(|form| form.replace('X', &operand)) {
                assert_eq!(
                    decided(&format!("[{clause:?}]")),
                    decided(&format!("[\"({clause})\"]")),
                    "{clause}"
                );
            }
        }
    }
    assert_eq!(decided("['not shown(scope.lacking)']"), "true Current");
    assert_eq!(decided("[scope.word != 'nfs']"), "false");
}
