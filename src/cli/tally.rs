//! The results of `gdsdoctor test`, as text and as JUnit.

use crate::report::{Outcome, Suites, TestCase, junit_document};

/// What a test is of. Each is a suite in JUnit.
#[derive(Clone, Copy)]
pub enum Suite {
    Rules,
    Messages,
    Fixtures,
}

struct Tested {
    suite: Suite,
    name: String,
    /// Empty for a test that passed.
    faults: Vec<String>,
}

#[derive(Default)]
pub struct Tally(Vec<Tested>);

impl Tally {
    pub fn add(&mut self, suite: Suite, name: &str, faults: Vec<String>) {
        self.0.push(Tested { suite, name: name.to_owned(), faults });
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn failed(&self) -> impl Iterator<Item = &Tested> {
        self.0.iter().filter(|test| !test.faults.is_empty())
    }

    /// One line on why the run fails, if it does.
    pub fn reason(&self) -> Option<String> {
        let first = self.failed().next()?.name.replace(char::is_control, " ");
        Some(format!("{} of {} tests failed. The first: {first}", self.failed().count(), self.0.len()))
    }

    /// Each failure with its faults, and the counts.
    pub fn text(&self) -> String {
        let failures =
            self.failed().map(|test| format!("FAILED {}\n  {}\n", test.name, test.faults.join("\n  ")));
        let failed = self.failed().count();
        failures.chain([format!("{} passed, {failed} failed\n", self.0.len() - failed)]).collect()
    }

    pub fn junit(&self) -> String {
        let mut suites = Suites::new();
        for test in &self.0 {
            let suite = match test.suite {
                Suite::Rules => "rules",
                Suite::Messages => "messages",
                Suite::Fixtures => "fixtures",
            };
            let first = test.faults.first();
            suites.entry(suite).or_default().push(TestCase {
                name: test.name.clone(),
                outcome: first.map(|_| Outcome::Failure),
                message: first.and_then(|fault| fault.trim().lines().next()).unwrap_or_default().to_owned(),
                body: test.faults.join("\n"),
            });
        }
        junit_document(suites)
    }
}
