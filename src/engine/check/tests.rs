//! The check, on rules that are written here and the real schema of facts.

use miette::Diagnostic;

use super::*;

const HEAD: &str = "for_each: { path: paths, gpu: scope.platform.gpus }\n\
    messages: { slow: { from: kernel, text: [too slow], regex: 'for (?P<ms>[0-9]+)' }, \
    lost: { from: kernel, text: [was lost], regex: '(?P<peer>.+) was' } }\n";

fn error_in(fields: &str) -> Option<Box<RuleError>> {
    check(&Rule::probe(fields)).err()
}

fn of_clause(clause: &str) -> Option<Box<RuleError>> {
    error_in(&format!("{HEAD}when: [{clause:?}]"))
}

fn of_template(template: &str) -> Option<Box<RuleError>> {
    error_in(&format!("{HEAD}when: [scope.id]\nfix: {template:?}"))
}

fn reason(error: Option<Box<RuleError>>) -> String {
    error.map_or("no fault".to_owned(), |error| error.reason().to_owned())
}

fn help(error: Option<Box<RuleError>>) -> String {
    error.unwrap().help().unwrap().to_string()
}

#[test]
fn a_path_that_does_not_exist_is_named() {
    for (clause, path) in [
        ("false and scope.driver.laoded", "scope.driver.laoded"),
        ("shown(path.mount).proto", "path.mount.proto"),
        ("path['mount']['proto']", "path.mount.proto"),
        ("path.mount.transport.value", "path.mount.transport.value"),
        ("paths.storage", "paths.storage"),
        ("paths[1:][0].nme", "paths[].nme"),
        ("gpu.modle", "gpu.modle"),
        ("log.slow[0].peer", "log.slow[].peer"),
        ("1 if scope.id else scope.nod", "scope.nod"),
        ("{'a': [-scope.nod]}", "scope.nod"),
        ("paths | selectattr('mount.proto') | list", "paths[].mount.proto"),
        ("paths | map(attribute='mount') | map('shown') | map(attribute='proto')", "paths[].mount.proto"),
        ("(paths | sort(attribute='name, strage') | first).name", "paths[].strage"),
        ("(paths | reverse | last).nme", "paths[].nme"),
        ("log.slow | sum(attribute='cuont')", "log.slow[].cuont"),
        ("((shown(log.slow) or []) + log.lost)[0].host", "log.slow[].host"),
    ] {
        assert_eq!(reason(of_clause(clause)), format!("there is no fact `{path}`"), "{clause}");
    }
}

#[test]
fn a_value_that_an_enum_lacks_is_named() {
    for (clause, path) in [
        ("path.storage == 'nsf'", "path.storage"),
        ("'nsf' != shown(path.storage)", "path.storage"),
        ("path.storage in ['lustre', 'nsf']", "path.storage"),
        ("path.storage not in ('lustre', 'nsf')", "path.storage"),
        ("'nsf' in scope.storages", "scope.storages[]"),
        ("scope.storages == ['nsf']", "scope.storages[]"),
        ("path.storage is eq('nsf')", "path.storage"),
        ("path.storage == path.mount.storage == 'nsf'", "path.mount.storage"),
        ("path.storage == ('nfs' if scope.id else 'nsf')", "path.storage"),
        ("path.mount.device_fault.kind == 'nsf'", "path.mount.device_fault.kind"),
        ("paths | rejectattr('storage', 'in', ['nsf']) | list", "paths[].storage"),
        ("scope.storages | select('ne', 'nsf') | list", "scope.storages[]"),
        ("'nsf' in paths | map(attribute='storage')", "paths[].storage"),
    ] {
        assert_eq!(reason(of_clause(clause)), format!("`{path}` is never `nsf`"), "{clause}");
    }
}

#[test]
fn right_uses_pass() {
    for clause in [
        "path.mount.transport == 'rdma' and gpu.bar_mib > 256",
        "path.mount.fstype == 'anything'",
        "path.storage | upper == 'NFS'",
        "path.storage | default('none') == 'none'",
        "(shown(path.storage) or 'none') == 'none'",
        "path.storage in 'nfs or lustre'",
        "'nf' in path.storage",
        "path.storage[:2] == 'nf'",
        "path.storage == 'n' + 'fs'",
        "path.routes | map('label') | select('eq', 'nvidia-fs') | list",
        "(log.slow + log.lost) | map(attribute='peer') | list",
        "log.slow[0].ms ~ log.slow[0].text ~ log.slow[0].time ~ log.slow[0].count",
        "path.stack.differences[0][1]",
        "path[scope.id].anything",
        "scope.verdict == 'ready' and path.of_interest",
    ] {
        assert_eq!(reason(of_clause(clause)), "no fault", "{clause}");
    }
}

#[test]
fn a_template_is_followed_through_its_variables() {
    for (template, expected) in [
        ("{% if true %}a{% else %}{{ path.nme }}{% endif %}", "there is no fact `path.nme`"),
        ("{% set m = path.mount %}{{ m.proto }}", "there is no fact `m.proto`"),
        ("{% with m = path.mount %}{{ m.proto }}{% endwith %}", "there is no fact `m.proto`"),
        ("{% for p in paths if p.storage == 'nsf' %}a{% endfor %}", "`p.storage` is never `nsf`"),
        ("{% macro m(path) %}{{ path.x }}{{ scope.x }}{% endmacro %}", "there is no fact `scope.x`"),
        ("{% for path in scope.platform.gpus %}{{ path.model }}{% endfor %}{{ path.name }}", "no fault"),
        (
            "{% for path, gpu in path.stack.differences %}{{ gpu.any }}{{ loop.index }}{% endfor %}",
            "no fault",
        ),
        (
            "{% set x = gpu %}{% if scope.id %}{% set x = path %}{% endif %}{{ x.model }}{{ x.name }}",
            "no fault",
        ),
    ] {
        assert_eq!(reason(of_template(template)), expected, "{template}");
    }
}

#[test]
fn every_field_with_an_expression_is_checked() {
    let templates = ["subject", "basis", "who", "fix", "run", "caution", "check"]
        .map(|field| format!("when: [scope.id]\n{field}: '{{{{ scope.nod }}}}'"));
    let others = [
        "applies: [scope.nod]",
        "when: [any: [scope.id, scope.nod]]",
        "cases: [when: [scope.id], when: [scope.nod]]",
        "cases: [{ when: [scope.id], message: '{{ scope.nod }}' }]",
        "when: [scope.id]\nfor_each: { item: scope.nod }",
    ];
    for fields in templates.iter().map(String::as_str).chain(others) {
        assert_eq!(reason(error_in(fields)), "there is no fact `scope.nod`", "{fields}");
    }
    let of_path = error_in("for_each: { a: z.stack.down_ports, z: paths }\nwhen: [a.stat]");
    assert_eq!(reason(of_path), "there is no fact `a.stat`");
}

#[test]
fn the_help_gives_the_nearest_valid_names() {
    assert_eq!(help(of_clause("scope.driver.laoded")), "did you mean `loaded`?");
    assert_eq!(help(of_clause("path.denied_by.zzz")), "the fields here are kind, name");
    assert_eq!(
        help(of_clause("path.mount.transport == 'RDMA'")),
        "its values are rdma, tcp, udp; did you mean `rdma`?"
    );
}

#[test]
fn a_rule_that_bears_on_the_verdict_cannot_read_it() {
    assert_eq!(help(error_in("effect: doubts\nwhen: [\"scope.verdict == 'ready'\"]")), READS_VERDICT);
    assert_eq!(help(error_in("effect: doubts\nwhen: [scope.driver.laoded]")), "did you mean `loaded`?");
}

#[test]
fn the_error_points_at_the_word() {
    let error = error_in("when: [scope.id]\nfix: |\n  {{ scope.node }}\n  {{ scope.nod }}\n").unwrap();
    let label = error.labels().unwrap().next().unwrap();
    let place = error.source_code().unwrap().read_span(label.inner(), 0, 0).unwrap();
    assert_eq!((place.line() + 1, place.column(), label.len()), (8, 11, 3));
    assert_eq!(error.to_string(), "the rule `probe` in team/probe.yaml is broken");
}
