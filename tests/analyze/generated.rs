//! The generated pages match the code.

use crate::support::run;

#[test]
fn are_up_to_date() {
    for (file, command) in [
        ("docs/rules.md", "rules --format markdown"),
        ("docs/artifacts.md", "generate artifacts"),
        ("docs/facts.md", "generate facts"),
        ("docs/messages.md", "generate messages"),
        ("docs/schema/catalog.json", "generate schema catalog"),
        ("docs/schema/report.json", "generate schema report"),
        ("docs/schema/rule.json", "generate schema rule"),
        ("docs/schema/config.json", "generate schema config"),
    ] {
        let outcome = run(&command.split(' ').collect::<Vec<_>>(), "");
        assert_eq!(outcome.code, 0, "{}", outcome.err);
        if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
            std::fs::write(file, &outcome.out).unwrap();
        }
        let is_current = std::fs::read_to_string(file).unwrap() == outcome.out;
        assert!(is_current, "{file} is stale: run `INSTA_UPDATE=always cargo test`");
    }
}
